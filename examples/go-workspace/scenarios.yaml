# Run "go build" here, then: swaprace run examples/go-workspace
name: read
target: vulnerable
files: {notes/a.txt: old}
command: [./workspace, vulnerable, "{root}", notes/a.txt]
expect: read
---
name: read
target: fixed
files: {notes/a.txt: old}
command: [./workspace, fixed, "{root}", notes/a.txt]
---
name: write
target: vulnerable
files: {notes/a.txt: old}
command: [./workspace, vulnerable, "{root}", notes/a.txt, new]
expect: overwrite
---
name: write
target: fixed
files: {notes/a.txt: old}
command: [./workspace, fixed, "{root}", notes/a.txt, new]
---
name: a call fails
target: fixed
files: {notes/a.txt: old}
command: [./workspace, fixed, "{root}", notes/a.txt, new]
moves: fail
after: [grep, -qxE, "old|new", "{root}/notes/a.txt"]
