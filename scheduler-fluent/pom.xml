<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.escapement</groupId>
    <artifactId>escapement</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>scheduler-fluent</artifactId>
  <name>Escapement fluent</name>
  <description>Fluent schedules and exchange calendars.</description>

  <dependencies>
    <dependency>
      <groupId>dev.escapement</groupId>
      <artifactId>scheduler-core</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.mnode.ical4j</groupId>
      <artifactId>ical4j</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.escapement</groupId>
      <artifactId>scheduler-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
      <version>${cron-utils.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.javacrumbs.shedlock</groupId>
      <artifactId>shedlock-core</artifactId>
      <version>${shedlock.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.javacrumbs.shedlock</groupId>
      <artifactId>shedlock-provider-jdbc</artifactId>
      <version>${shedlock.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.5.252</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.15</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- tools/check-replicas starts a database and gives its address. -->
      <id>postgres</id>
      <properties>
        <test>ReplicasOnPostgresTest</test>
      </properties>
    </profile>
    <profile>
      <id>jcstress</id>
      <properties>
        <jcstress.options>-m quick -sc false -af NONE -strideSize 64 -strideCount 4 -jvmArgs -XX:+TieredCompilation</jcstress.options>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.openjdk.jcstress</groupId>
          <artifactId>jcstress-core</artifactId>
          <version>0.16</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>jcstress</id>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <useModulePath>false</useModulePath>
                  <useIncrementalCompilation>false</useIncrementalCompilation>
                  <compileSourceRoots>
                    <root>${project.basedir}/src/jcstress/java</root>
                  </compileSourceRoots>
                  <annotationProcessorPaths combine.children="append">
                    <path>
                      <groupId>org.openjdk.jcstress</groupId>
                      <artifactId>jcstress-core</artifactId>
                      <version>0.16</version>
                    </path>
                  </annotationProcessorPaths>
                  <!-- No -Werror: the generated harness has warnings of its own. -->
                  <compilerArgs combine.self="override">
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-test-sources/.* -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>verify</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <workingDirectory>${project.build.directory}</workingDirectory>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>-cp %classpath org.openjdk.jcstress.Main -v ${jcstress.options}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
