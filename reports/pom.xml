<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.swaprace</groupId>
    <artifactId>swaprace-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>swaprace-reports</artifactId>
  <description>The console, JSON, HTML, SARIF, JUnit XML and Markdown reports; compare and merge.</description>

  <dependencies>
    <dependency>
      <groupId>dev.swaprace</groupId>
      <artifactId>swaprace-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>${jackson.version}</version>
    </dependency>
  </dependencies>
</project>
