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

  <properties>
    <!-- Java 8 lacks what these two ask for. -->
    <errorprone.module>-Xep:StatementSwitchToExpressionSwitch:OFF -Xep:PatternMatchingInstanceof:OFF</errorprone.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.github.jnr</groupId>
      <artifactId>jnr-ffi</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- For Java 8, javac always warns that @NullMarked can mark a module. So the linters get a run of their own. -->
          <execution>
            <id>default-compile</id>
            <configuration>
              <outputDirectory>${project.build.directory}/linted</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>for-java-8</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <failOnWarning>false</failOnWarning>
              <showWarnings>false</showWarnings>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
