<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.swaprace</groupId>
    <artifactId>swaprace-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>swaprace-safedir</artifactId>
  <description>SafeDir: file operations that a swapped directory cannot redirect.</description>

  <dependencies>
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-ffi</artifactId>
    </dependency>
  </dependencies>
</project>
