[ -L "$1/tree/a" ] || echo new > "$1/tree/a"
