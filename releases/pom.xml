<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.swaprace</groupId>
    <artifactId>swaprace-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>swaprace-releases</artifactId>
  <packaging>pom</packaging>
  <description>Holds the public API against that of each release.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.swaprace</groupId>
      <artifactId>swaprace-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.swaprace</groupId>
      <artifactId>swaprace-targets</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- The engine leaves it to its user, and the comparison must load it. -->
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <newVersions>
            <dependency><groupId>dev.swaprace</groupId><artifactId>swaprace-harness</artifactId><version>${project.version}</version></dependency>
            <dependency><groupId>dev.swaprace</groupId><artifactId>swaprace-attacks</artifactId><version>${project.version}</version></dependency>
            <dependency><groupId>dev.swaprace</groupId><artifactId>swaprace-engine</artifactId><version>${project.version}</version></dependency>
            <dependency><groupId>dev.swaprace</groupId><artifactId>swaprace-safedir</artifactId><version>${project.version}</version></dependency>
            <dependency><groupId>dev.swaprace</groupId><artifactId>swaprace-targets</artifactId><version>${project.version}</version></dependency>
          </newVersions>
          <parameter>
            <excludes><exclude>dev.swaprace.internal</exclude></excludes>
            <skipPomModules>false</skipPomModules>
            <onlyModified>true</onlyModified>
            <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
          </parameter>
        </configuration>
        <executions>
          <execution>
            <id>3eff070</id>
            <phase>verify</phase>
            <goals>
              <goal>cmp</goal>
            </goals>
            <configuration>
              <oldVersion>
                <file><path>${project.basedir}/3eff070/api.jar</path></file>
              </oldVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
