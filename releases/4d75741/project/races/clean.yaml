name: cleaning stays inside the root
files:
  tree/a.txt: old
  keep.txt: precious
command: [rm, -rf, "{root}/tree"]
after: [test, -e, "{root}/keep.txt"]
swaps:
  - {entry: tree, before: unlink tree/a.txt}
