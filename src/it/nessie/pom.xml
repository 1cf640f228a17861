<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.refcache</groupId>
    <artifactId>conformance</artifactId>
    <version>0</version>
  </parent>
  <artifactId>nessie</artifactId>
  <description>Nessie's published REST test suite.</description>

  <properties>
    <suite.version>0.76.3</suite.version>
    <!-- The suite's test engine reaches into JUnit's internals, so the versions must match. -->
    <junit.version>5.10.1</junit.version>
    <!-- The two runs have separate servers, and go side by side. -->
    <forkCount>2</forkCount>
    <!-- REST Assured's Groovy throws and catches exceptions on every call; short traces are cheaper. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:MaxJavaStackTraceDepth=30</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.projectnessie.nessie</groupId>
      <artifactId>nessie-jaxrs-tests</artifactId>
      <version>${suite.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.projectnessie.nessie</groupId>
      <artifactId>nessie-client</artifactId>
      <version>${suite.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.projectnessie.nessie</groupId>
      <artifactId>nessie-client-testextension</artifactId>
      <version>${suite.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
