package dev.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    private Path home;

    @Test
    void setOverridesOptionsWhichOverrideTheFile() throws IOException {
        Files.writeString(
                home.resolve("millrace.properties"), "\uFEFFa=文件 \r\nb=file\r\nc=file\r\nparallelism.defualt=3");
        try (User user = new User(EngineOptions.of(home).withSettings(Map.of("b", "option", "c", "option")))) {
            assertThat(user.engine.notices()).singleElement().asString().contains("Did you mean parallelism.default?");
            assertThat(user.run("SET hivevar:c=set; SELECT '${a}', '${b}', '${c}'"))
                    .containsExactly("文件|option|set");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ngmr.engine.mode=spark | ngmr.engine.mode cannot be 'spark'",
                "streamsql.use.eventmode=no | true or false",
                "millrace.dialect=spark | flink, slipstream or auto",
                "table.sql-dialect=hive | Hive dialect is not supported",
                "table.exec.state.ttl=long | cannot be 'long'",
                "streamsql.use.eventtime=yes | true or false",
                "parallelism.default=0 | 1 to 128",
                "table.local-time-zone=Mars/Base | Asia/Shanghai",
                "morphling.job.checkpoint.interval=0 | 10 ms or more",
                "millrace.flink.address=localhost | HOST:PORT",
                "stream.id=../x | letters, digits",
                "execution.checkpointing.timeout=soon | cannot be 'soon'",
                "execution.checkpointing.unaligned.enabled=true | cannot be set"
            })
    void refusesWhatCannotBeHonoured(String setting, String expected) {
        try (User user = new User(EngineOptions.of(home))) {
            assertThat(user.error("SET " + setting)).startsWith("test.sql:1:").contains(expected);
            assertThat(user.run("SET")).isEmpty();
        }
    }

    @Test
    void secretsAreNeverShownAndTheEnvironmentIsNeverStored() throws IOException {
        try (User user = new User(EngineOptions.of(home).withEnvironment(Map.of("PASS", "hunter3")))) {
            List<String> shown = user.run("""
                    CREATE STREAM s (n INT) TBLPROPERTIES ('topic'='s',
                      'transwarp.consumer.sasl.jaas.config'='Module required password="hunter2";',
                      'transwarp.consumer.ssl.key.password'='${env:PASS}');
                    SET my.secret=hunter2; SET; SET my.secret; SHOW CREATE STREAM s; DESCRIBE FORMATTED s""");
            assertThat(String.join("\n", shown) + user.notices)
                    .doesNotContain("hunter")
                    .contains(Secrets.MASK, "${env:PASS}");
            assertThat(user.error("CREATE STREAM s (n INT) TBLPROPERTIES ('ssl.key.password'='hunter2')"))
                    .doesNotContain("hunter");
        }
        assertThat(Files.readString(home.resolve("catalog.db"), StandardCharsets.ISO_8859_1))
                .contains("${env:PASS}")
                .doesNotContain("hunter3");
    }

    @Test
    void aMissingEnvironmentVariableIsNamed() {
        try (User user = new User(EngineOptions.of(home).withEnvironment(Map.of()))) {
            user.run("CREATE STREAM s (n INT) TBLPROPERTIES ('topic'='s', 'kafka.broker.list'='${env:BROKERS}')");
            assertThat(user.notices).singleElement().asString().contains("BROKERS is not set");
            assertThat(user.error("INSERT INTO s VALUES (1)")).contains("environment variable BROKERS");
        }
    }

    @Test
    void aHomeHasOneOwner() {
        try (Engine first = Engine.open(EngineOptions.of(home))) {
            assertThatThrownBy(() -> Engine.open(EngineOptions.of(home.resolve("."))))
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContaining(
                            "in use by process " + ProcessHandle.current().pid());
        }
        Engine.open(EngineOptions.of(home)).close();
    }
}
