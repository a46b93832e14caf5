version: 1
name: log
target: shell
fixture: fixture
command: [sh, "{dir}/log.sh", "{root}"]
files:
  keep.txt: precious
  empty/:
  alias: {link: keep.txt}
env: {LANG: C}
trust: [.git/**]
allow: ["read:keep.txt"]
strict-root: true
before: [test, -d, "{root}/empty"]
after: [test, -e, "{root}/keep.txt"]
---
name: scripted log
files: {tree/a: old}
decoys: {tree/a: planted}
command: [sh, "{dir}/log.sh", "{root}"]
swaps:
  - {entry: tree/a, move: symlink, to: supplied, before: open tree/a, occurrence: 1}
run-again: true
