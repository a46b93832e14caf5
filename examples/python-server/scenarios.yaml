# swaprace run examples/python-server
- &save
  name: save a note
  target: vulnerable
  files: {notes/a.txt: old}
  server: [python3, -IS, "{dir}/notes.py", vulnerable, "{root}", "{port}"]
  command: [curl, -sf, -X, PUT, -d, new, "http://127.0.0.1:{port}/a.txt"]
  expect: overwrite
- <<: *save
  target: fixed
  server: [python3, -IS, "{dir}/notes.py", fixed, "{root}", "{port}"]
  expect: green
