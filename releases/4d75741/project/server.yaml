name: a server with a client
files: {notes/a.txt: old}
server: [python3, "{dir}/notes.py", fixed, "{root}", "{port}"]
command: [curl, -sf, -X, PUT, -d, new, "http://127.0.0.1:{port}/a.txt"]
depth: 1
moves: symlink
---
name: a server on standard input
server: [sh, -c, 'while read -r name; do echo new > "$0/$name"; echo done; done', "{root}"]
greeting: |
  hello
request: |
  a.txt
depth: 1
moves: symlink
expect: create
