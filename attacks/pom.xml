<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.swaprace</groupId>
    <artifactId>swaprace-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>swaprace-attacks</artifactId>
  <description>Scenarios, moves, the search and the fuzzer.</description>

  <dependencies>
    <dependency>
      <groupId>dev.swaprace</groupId>
      <artifactId>swaprace-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>2.10</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>${jqwik.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-posix</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
