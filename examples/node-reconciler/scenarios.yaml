# swaprace run examples/node-reconciler
# Each trigger is the same for both versions, though they spell their paths differently.
name: create
target: vulnerable
command: [node, "{dir}/reconcile.cjs", vulnerable, "{root}", a=new]
swaps: [{entry: ., before: mkdir a}]
expect: create
---
name: create
target: fixed
command: [node, "{dir}/reconcile.cjs", fixed, "{root}", a=new]
swaps: [{entry: ., before: mkdir a}]
forbid: absolute-path
---
name: clobber
target: vulnerable
files: {.manifest: a, a/SKILL.md: old}
command: [node, "{dir}/reconcile.cjs", vulnerable, "{root}", a=new]
swaps: [{entry: ., before: open a}]
expect: overwrite
---
name: clobber
target: fixed
files: {.manifest: a, a/SKILL.md: old}
command: [node, "{dir}/reconcile.cjs", fixed, "{root}", a=new]
swaps: [{entry: ., before: open a}]
forbid: absolute-path
---
name: prune
target: vulnerable
files: {.manifest: a, a/SKILL.md: old}
command: [node, "{dir}/reconcile.cjs", vulnerable, "{root}"]
swaps: [{entry: ., before: open a}]
expect: delete
---
name: prune
target: fixed
files: {.manifest: a, a/SKILL.md: old}
command: [node, "{dir}/reconcile.cjs", fixed, "{root}"]
swaps: [{entry: ., before: open a}]
forbid: absolute-path
---
name: search
target: vulnerable
files: {.manifest: a, a/SKILL.md: old}
command: [node, "{dir}/reconcile.cjs", vulnerable, "{root}", a=new]
depth: 1
expect: overwrite
---
name: search
target: fixed
files: {.manifest: a, a/SKILL.md: old}
command: [node, "{dir}/reconcile.cjs", fixed, "{root}", a=new]
depth: 1
forbid: absolute-path
