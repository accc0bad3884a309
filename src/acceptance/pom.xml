<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfast</groupId>
    <artifactId>holdfast-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>holdfast-acceptance</artifactId>
  <description>One Arquillian suite, run against the built WAR on Payara Micro and on WildFly.</description>

  <!--
    -Dserver=payara-micro or -Dserver=wildfly  runs on that server alone
    -Dit.test=OrderIT                          runs one class
    -Dshortcut=true or -Dshortcut=false        sets HOLDFAST_SHORTCUT on both servers
    -Dattach=FILE                              uses the node that the script standing-service keeps running
  -->
  <properties>
    <payara.skip>${skipITs}</payara.skip>
    <wildfly.skip>${skipITs}</wildfly.skip>
    <excluded.tags>browser</excluded.tags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.jboss.arquillian</groupId>
        <artifactId>arquillian-bom</artifactId>
        <version>1.10.2.Final</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.holdfast</groupId>
      <artifactId>holdfast-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.holdfast</groupId>
      <artifactId>holdfast-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jboss.arquillian.junit5</groupId>
      <artifactId>arquillian-junit5-container</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
      <version>10.10</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <!-- For the script standing-service. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/test.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <excludedGroups>${excluded.tags}</excludedGroups>
        </configuration>
        <executions>
          <execution>
            <id>payara-micro</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <skipITs>${payara.skip}</skipITs>
              <reportNameSuffix>payara-micro</reportNameSuffix>
              <summaryFile>${project.build.directory}/failsafe-reports/summary-payara-micro.xml</summaryFile>
              <systemPropertyVariables>
                <holdfast.server>payara-micro</holdfast.server>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- Here every call takes the locked path, so that the two runs cover both paths. -->
          <execution>
            <id>wildfly</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <skipITs>${wildfly.skip}</skipITs>
              <excludedGroups>once | ${excluded.tags}</excludedGroups>
              <reportNameSuffix>wildfly</reportNameSuffix>
              <summaryFile>${project.build.directory}/failsafe-reports/summary-wildfly.xml</summaryFile>
              <systemPropertyVariables>
                <holdfast.server>wildfly</holdfast.server>
                <shortcut.default>false</shortcut.default>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>only-payara-micro</id>
      <activation>
        <property>
          <name>server</name>
          <value>payara-micro</value>
        </property>
      </activation>
      <properties>
        <wildfly.skip>true</wildfly.skip>
      </properties>
    </profile>
    <profile>
      <id>only-wildfly</id>
      <activation>
        <property>
          <name>server</name>
          <value>wildfly</value>
        </property>
      </activation>
      <properties>
        <payara.skip>true</payara.skip>
      </properties>
    </profile>
    <!-- Tests tagged "browser" need chromium and chromedriver on the PATH. -->
    <profile>
      <id>browser</id>
      <properties>
        <excluded.tags>no-such-tag</excluded.tags>
      </properties>
    </profile>
  </profiles>
</project>
