<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.defcon</groupId>
    <artifactId>defcon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>defcon-isolation</artifactId>
  <description>Verifies, weaves and loads unit jars.</description>

  <dependencies>
    <dependency>
      <groupId>io.defcon</groupId>
      <artifactId>defcon-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-tree</artifactId>
      <version>${asm.version}</version>
    </dependency>
    <!-- Includes the runtime classes; adding aspectjrt would split their packages. -->
    <dependency>
      <groupId>org.aspectj</groupId>
      <artifactId>aspectjweaver</artifactId>
      <version>${aspectj.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Compiles the aspect alone, after javac has compiled what it calls. -->
      <plugin>
        <groupId>dev.aspectj</groupId>
        <artifactId>aspectj-maven-plugin</artifactId>
        <version>1.14.1</version>
        <dependencies>
          <dependency>
            <groupId>org.aspectj</groupId>
            <artifactId>aspectjtools</artifactId>
            <version>${aspectj.version}</version>
          </dependency>
        </dependencies>
        <configuration>
          <complianceLevel>${maven.compiler.release}</complianceLevel>
          <forceAjcCompile>true</forceAjcCompile>
          <proc>none</proc>
          <Xjoinpoints>synchronization</Xjoinpoints>
          <Xlint>ignore</Xlint>
          <argumentFileName>../aspectj-arguments.lst</argumentFileName>
          <!-- ajc looks for aspectjrt by its file name. -->
          <additionalCompilerArgs>
            <arg>-checkRuntimeVersion:false</arg>
          </additionalCompilerArgs>
          <sources>
            <source>
              <basedir>${project.basedir}/src/main/aspect</basedir>
            </source>
          </sources>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
