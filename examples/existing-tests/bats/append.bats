setup() {
  log=$BATS_TEST_TMPDIR/log
  printf a >"$log"
}

@test "appends" {
  python3 append.py "$log" b
  [ "$(cat "$log")" = ab ]
}
