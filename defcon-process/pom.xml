<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.defcon</groupId>
    <artifactId>defcon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>defcon-process</artifactId>
  <description>Runs sandboxed units in child JVMs.</description>

  <dependencies>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-isolation</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <message>A host that only wants child JVMs must not get these.</message>
                  <excludes>
                    <exclude>org.apache.kafka</exclude>
                    <exclude>com.google.crypto.tink</exclude>
                    <exclude>com.fasterxml.jackson.*</exclude>
                  </excludes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
