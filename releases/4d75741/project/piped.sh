read -r root && [ -n "$ENTRY" ] || exit 9
[ -L "$root/$ENTRY" ] || echo new > "$root/$ENTRY"
