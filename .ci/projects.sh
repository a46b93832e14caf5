# shellcheck shell=bash
# What the scripts that use a built Swaprace share: scratch projects, and a check of what a command prints.
repo=$PWD
swaprace=$repo/target/swaprace/bin/swaprace
export agent=-javaagent:$repo/target/swaprace/lib/swaprace-agent.jar
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT

fail() {
  echo "$1" >&2
  exit 1
}

# Run the command that a page gives, by how it starts.
documented() {
  local command
  command=$(grep -m 1 -e "^$2" "$repo/$1") || fail "$1 has no command that starts with $2."
  eval "$command"
}

# Give this directory these directories of tests, in the place of any others.
tests() {
  rm -rf src/test/java target
  mkdir -p src/test/java
  for name in "$@"; do cp -r "$repo/engine/src/it/build/src/$name/." src/test/java; done
}

# Take "passes" or "fails", what the output must match, and the command.
expect() {
  local outcome=passes
  "${@:3}" >log 2>&1 || outcome=fails
  if [ "$outcome" != "$1" ]; then
    cat log
    echo "It $outcome. Wanted: it $1. The command: ${*:3}" >&2
    exit 1
  fi
  shows "$2"
  echo "As it should, it $1: ${*:3} (at ${SECONDS}s)"
}

# Take more that the last output must match.
shows() {
  for wanted in "$@"; do
    if ! grep -qE -- "$wanted" log; then
      cat log
      echo "That output lacks: $wanted" >&2
      exit 1
    fi
  done
}

# Give the first replay command of the last output.
replay() { sed -nE 's/^ *Replay +//p' log | sed -n 1p; }

# Race the sample's tests under this command, replay a finding, and fix the sample's code.
existing_tests() {
  cp -r "$repo/examples/existing-tests/jvm" "$away/existing"
  cd "$away/existing" || exit
  expect fails 'RED: 3 causes' "$swaprace" test -- "$@"
  shows 'Edit +Journal.java:17' 'Edit +Settings.java:17' 'Edit +Stamps.java:17' \
    'Test +example.JournalTest#appends' 'Test +example.SettingsTest#reads' 'Test +example.StampsTest#stamps' \
    'No test reaches: Stamps.java:24'
  grep -q 'isSymbolicLink(file)' swaprace-report/report.html
  local words
  read -ra words <<<"$(replay)"
  expect fails "Finding ${words[3]} " "$swaprace" "${words[@]:1}"
}

fix_existing() {
  sed -i -E 's/(StandardOpenOption\.[A-Z]+)\)/\1, java.nio.file.LinkOption.NOFOLLOW_LINKS)/' ./*/src/main/java/example/*.java
}
