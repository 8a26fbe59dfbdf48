<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.defcon</groupId>
    <artifactId>defcon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>defcon-core</artifactId>
  <description>Labels, events, filters and the dispatcher.</description>

  <properties>
    <jcstress.version>0.16</jcstress.version>
    <!-- What decides whether data may flow. -->
    <mutated>io.defcon.Label,io.defcon.TagTree,io.defcon.internal.flow.*</mutated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.lmax</groupId>
      <artifactId>disruptor</artifactId>
      <version>4.0.0</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.activemq</groupId>
      <artifactId>artemis-selector</artifactId>
      <version>2.44.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-console</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <annotationProcessorPaths>
                <path>
                  <groupId>org.openjdk.jcstress</groupId>
                  <artifactId>jcstress-core</artifactId>
                  <version>${jcstress.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.pitest</groupId>
        <artifactId>pitest-maven</artifactId>
        <version>1.25.9</version>
        <configuration>
          <targetClasses>${mutated}</targetClasses>
          <excludedClasses>*Race*</excludedClasses>
          <targetTests>io.defcon.*Test</targetTests>
          <!-- Tests with threads would kill mutants by timing out, and each survivor would run the long ones. -->
          <excludedTestClasses>*Worker*,*.tenants.*,*Drain*,*Lifecycle*,*Resilience*,*Architecture*,*Artemis*,*LargeIndex*,*NoLeak*,*.IndexTest</excludedTestClasses>
          <jvmArgs>-Djqwik.shrinking.default=OFF,-Xmx1g,-XX:TieredStopAtLevel=1,-XX:+UseSerialGC</jvmArgs>
          <!-- A survivor runs every test, and on a busy machine would count as killed by a hang. -->
          <timeoutConstant>15000</timeoutConstant>
          <mutationThreshold>90</mutationThreshold>
          <outputFormats>HTML,CSV</outputFormats>
          <threads>2</threads>
        </configuration>
        <dependencies>
          <dependency>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-junit5-plugin</artifactId>
            <version>1.2.3</version>
          </dependency>
        </dependencies>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
