version: 1
name: log
target: java
fixture: fixture
class-path: classes
java: example.Log#write
args: ["{root}"]
reach: contents
