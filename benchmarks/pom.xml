<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.swaprace</groupId>
    <artifactId>swaprace-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>swaprace-benchmarks</artifactId>
  <description>Long runs and timings. The build compiles them; benchmarks/run runs them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.swaprace</groupId>
      <artifactId>swaprace-targets</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.swaprace</groupId>
      <artifactId>swaprace-reports</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>
</project>
