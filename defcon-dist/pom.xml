<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.defcon</groupId>
    <artifactId>defcon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>defcon-dist</artifactId>
  <packaging>pom</packaging>
  <description>The archive: the commands, the manual and the libraries.</description>

  <!-- So that they are built first. -->
  <dependencies>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-cli</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-analysis</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-micrometer</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-remote</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>trading-demo</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- Here it gives the libraries' poms the names that they have in a Maven repository. -->
          <execution>
            <id>launcher-libraries</id>
            <configuration combine.self="override">
              <includeGroupIds>io.defcon</includeGroupIds>
              <excludeArtifactIds>defcon-analysis,defcon-broker,defcon-cli,trading-demo</excludeArtifactIds>
              <addParentPoms>true</addParentPoms>
              <copyPom>true</copyPom>
              <useRepositoryLayout>true</useRepositoryLayout>
              <outputDirectory>${project.build.directory}/repository</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <finalName>defcon-${project.version}</finalName>
          <appendAssemblyId>false</appendAssemblyId>
          <attach>false</attach>
          <tarLongFileMode>posix</tarLongFileMode>
          <descriptors>
            <descriptor>archive.xml</descriptor>
          </descriptors>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
