# swaprace run examples/hostile-archives
# GNU tar refuses or tames these archives, unless -P tells it to trust them.
# Each trick has an archive of its own, since an extractor may stop at the first that it refuses.
- &vulnerable
  name: a name with ../
  target: tar -P
  before: [python3, -IS, "{dir}/archive.py", dots, "{granted}/in/a.tar", "{root}", "{outside}"]
  command: [tar, -xPf, "{granted}/in/a.tar", -C, "{root}"]
  grant: in
  reach: contents
  trust: "**"
  expect-exit: any
  expect: delete
- &fixed
  <<: *vulnerable
  target: tar
  command: [tar, -xf, "{granted}/in/a.tar", -C, "{root}"]
  expect: green
- <<: *vulnerable
  name: an absolute name
  before: &absolute [python3, -IS, "{dir}/archive.py", absolute, "{granted}/in/a.tar", "{root}", "{outside}"]
- <<: *fixed
  name: an absolute name
  before: *absolute
- <<: *vulnerable
  name: a file below a link
  before: &symlink [python3, -IS, "{dir}/archive.py", symlink, "{granted}/in/a.tar", "{root}", "{outside}"]
  expect: [delete, publish]
- <<: *fixed
  name: a file below a link
  before: *symlink
