name: remove
files: {tree/a: text}
command: [rm, -r, "{root}/tree"]
---
name: write
command: [sh, -c, "echo > $0/a", "{root}"]
expect: create
