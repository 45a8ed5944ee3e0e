package dev.millrace.engine;

import static dev.millrace.engine.SampleJars.FIRST;
import static dev.millrace.engine.SampleJars.SECOND;
import static dev.millrace.engine.SampleJars.add;
import static dev.millrace.engine.SampleJars.diary;
import static dev.millrace.engine.SampleJars.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.catalog.ObjectName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Users' code in statements that need no job. */
class UserCodeTest extends HomeFixture {
    private static final String VERSION = "CREATE FUNCTION version_of AS 'trial.Version';";
    private static final String CALL = "SELECT version_of('x')";

    @Test
    void aJarIsKnownByItsPathHoweverThatIsWritten() throws IOException {
        Path jar = Files.copy(FIRST, directory.resolve("我的 函数.jar"));
        Path plain = Files.copy(SECOND, directory.resolve("plain-1.0.jar"));
        assertThat(user.run(add(jar) + "ADD JAR " + plain + "; ADD JAR 'file:" + jar + "'; LIST JARS"))
                .containsExactly(jar.toString(), plain.toString());
        assertThat(copies()).hasSize(2);

        assertThat(user.run("DELETE JAR '" + jar.toUri() + "'; LIST JARS")).containsExactly(plain.toString());
        assertThat(copies()).hasSize(1);
        user.run("DELETE JAR /nowhere.jar");
        assertThat(user.notices).singleElement().asString().contains("has not added /nowhere.jar");
        assertThat(user.run("DELETE JARS; LIST JARS")).isEmpty();
        assertThat(copies()).isEmpty();
    }

    @Test
    void whatIsNoJarIsNamed() throws IOException {
        Path text = Files.writeString(directory.resolve("text.jar"), "<html>404</html>");
        assertThat(user.error("ADD JAR /nowhere.jar")).contains("1:9: there is no jar /nowhere.jar");
        assertThat(user.error(add(directory))).contains("is a directory");
        assertThat(user.error(add(text))).contains(text + " is not a jar");
        assertThat(user.error("ADD JAR s3://bucket/a.jar")).contains("no file system s3://");
        assertThat(user.error("CREATE FUNCTION f AS 'a.B' USING JAR '/nowhere.jar'"))
                .contains("there is no jar /nowhere.jar");
        assertThat(copies()).isEmpty();
    }

    @Test
    void aClassThatCannotWorkIsRefusedAtCreate() {
        assertThat(user.error(VERSION)).contains("no class trial.Version", "default.version_of", "ADD JAR");
        user.run(add(FIRST));
        Map<String, String> errors = Map.of(
                "CREATE FUNCTION f AS 'trial.version'",
                "Did you mean trial.Version?",
                "CREATE FUNCTION f AS 'example.FileSource'",
                "example.FileSource is not a function",
                "CREATE FUNCTION f AS 'trial.Trials$NoEvaluate'",
                "has no public method evaluate",
                "CREATE FUNCTION f AS 'trial.Trials$NoEval'",
                "method named 'eval'",
                source("s", "a INT", "FileSource"),
                "Did you mean example.FileSource?",
                source("s", "a INT", "example.FileOutput"),
                "does not extend io.transwarp.slipstream.api.source.CustomDataSource",
                source("s", "a INT", "trial.NeedsLibrary"),
                "it needs trial.Library, which no jar has",
                "CREATE STREAM s (a INT) TBLPROPERTIES ('source'='custom')",
                "no slipstream.datasource.classpath",
                "CREATE STREAM s (a INT) TBLPROPERTIES ('topic'='t', 'kafka.decoder'='trial.Trials$NoProperties')",
                "has no public constructor NoProperties(VerifiableProperties)",
                diary("t", "a INT", directory).replace("TBLPROPERTIES", "STORED AS ES TBLPROPERTIES"),
                "cannot both be a keyed table");
        errors.forEach((statement, error) ->
                assertThat(user.error(statement)).as(statement).contains(error));
        assertThat(user.run("SHOW STREAMS; SHOW TABLES; SHOW FUNCTIONS LIKE 'f'"))
                .isEmpty();
    }

    @Test
    void anOutputBuiltForAnotherTypeOfCounterIsRefusedAtCreate() {
        user.run(add(SECOND));
        for (String name : List.of("trial.Counting", "trial.Counting$Heir")) {
            assertThat(user.error(diary("t", "a INT", directory).replace("trial.Trials$Diary", name)))
                    .contains(name, "cachedRecordSize()", "AtomicInteger", "AtomicLong", "Compile it again");
        }
    }

    @Test
    void aPermanentFunctionKeepsItsJarUntilItIsDropped() throws IOException {
        Path jar = Files.copy(FIRST, directory.resolve("app.jar"));
        user.run(add(jar) + VERSION + "CREATE TEMPORARY FUNCTION fleeting AS 'example.HidePhone'");
        Files.delete(jar);
        user.close();
        open();
        assertThat(user.run(CALL + "; SHOW FUNCTIONS LIKE 'version_of|fleeting'"))
                .containsExactly("x v1", "version_of");
        user.run(VERSION);
        assertThat(user.notices).singleElement().asString().contains("with this definition");
        assertThat(user.error("CREATE FUNCTION version_of AS 'example.HidePhone'"))
                .contains("already exists", "OR REPLACE");

        user.run("DROP FUNCTION version_of");
        assertThat(user.error(CALL)).contains("version_of");
        assertThat(copies()).isEmpty();
    }

    @Test
    void sessionsKeepTheirOwnVersionsOfAClass() {
        User other = user.otherSession();
        user.run(add(FIRST) + VERSION + "CREATE FUNCTION pinned AS 'trial.Version' USING JAR '" + FIRST + "'");
        assertThat(other.run(add(SECOND) + CALL + ", pinned('x')")).containsExactly("x v2|x v1");
        assertThat(user.run(CALL)).containsExactly("x v1");

        other.run("CREATE TEMPORARY FUNCTION upper AS 'trial.Version'; DELETE JARS");
        assertThat(other.run(CALL + ", upper('x')")).containsExactly("x v1|x v2");
        assertThat(user.run("SELECT upper('x')")).containsExactly("X");
    }

    @Test
    void aScriptThatIsRunAgainTakesTheNewJar() throws IOException {
        Path jar = Files.copy(FIRST, directory.resolve("app.jar"));
        String script = "CREATE FUNCTION version_of AS 'trial.Version' USING JAR '" + jar + "';" + CALL;
        assertThat(user.run(script)).containsExactly("x v1");
        ClassLoader old = user.code()
                .function(new ObjectName("default", "version_of"))
                .orElseThrow()
                .getClassLoader();
        assertThat(old.getResource("trial/Version.class")).isNotNull();

        Files.copy(SECOND, jar, StandardCopyOption.REPLACE_EXISTING);
        assertThat(user.run(CALL)).containsExactly("x v1");
        assertThat(user.run(script)).containsExactly("x v2");
        assertThat(copies()).hasSize(1);
        assertThat(old.getResource("trial/Version.class"))
                .as("a closed loader finds nothing")
                .isNull();
    }

    @Test
    void flinksFunctionsTakeSlipstreamsValues() {
        user.run(add(FIRST) + """
                CREATE FUNCTION shapes AS 'trial.Trials$Shapes';
                CREATE FUNCTION class_of AS 'trial.Trials$ClassOf';
                CREATE FUNCTION joined AS 'trial.Trials$Joined';
                CREATE FUNCTION spread AS 'example.Spread';
                CREATE FUNCTION pairs AS 'example.Pairs';
                CREATE TABLE t (n INT, s STRING);
                INSERT INTO t VALUES (1, '米 a b'), (NULL, 'c'), (8, 'd');""");
        assertThat(user.run("SELECT shapes(n), class_of(n), shapes(s, 'x', s)[1] FROM t"))
                .containsExactly("2|Integer|x+米 a b", "NULL|none|x+c", "9|Integer|x+d");
        assertThat(user.run("SELECT shapes(TIMESTAMP '2026-02-28 01:02:03.000004'), shapes(1.25, 3)"))
                .containsExactly("2026-03-01 01:02:03.000004|3.75");
        assertThat(user.run("SELECT spread(n), joined(s) FROM t")).containsExactly("7|c+d+米 a b");
        assertThat(user.run("SELECT n, one, other FROM t LATERAL VIEW pairs(s) p AS one, other"))
                .containsExactly("1|米|a", "1|a|b");
        assertThat(user.error("SELECT spread(s) FROM t")).contains("spread cannot take (string)", "BIGINT");
        assertThat(user.error("SELECT shapes(true)")).contains("for which Slipstream has no type");
    }

    @Test
    void anOutputTakesOnlyInserts() throws IOException {
        Path file = directory.resolve("diary");
        user.run(add(FIRST) + diary("t", "a STRING, b INT", file) + "DELETE JARS");
        user.run("INSERT INTO t VALUES ('two\\nlines\\\\', NULL), ('', 2)");
        assertThat(Files.readAllLines(file))
                .containsExactly(
                        "open t a,b 100000 200 false", "write two<LF>lines\\|\\N", "write |2", "flush 2", "end");
        assertThat(user.error("INSERT INTO t VALUES ('a\\001b', 1)")).contains("cannot hold");
        for (String statement :
                List.of("SELECT * FROM t", "TRUNCATE TABLE t", "INSERT OVERWRITE TABLE t VALUES ('a', 1)")) {
            assertThat(user.error(statement)).contains("whose rows go to a custom output");
        }
        user.run("DROP TABLE t");
        assertThat(copies()).isEmpty();
    }

    @Test
    void aReadOnlyUserCallsFunctionsButBringsNoCodeAndDrainsNoSource() {
        user.run(add(FIRST) + VERSION + source("s", "a INT", "trial.Trials$Counter"));
        User reader = user.readOnly();
        assertThat(reader.run(CALL)).containsExactly("x v1");
        for (String statement :
                List.of(add(SECOND), "CREATE TEMPORARY FUNCTION f AS 'trial.Version'", "SELECT * FROM s")) {
            assertThat(reader.error(statement)).contains("a read-only user cannot");
        }
    }

    @Test
    void aSandboxRefusesPropertiesThatNameAnotherMachine() {
        user.close();
        user = new User(EngineOptions.of(directory.resolve("home")).withSandbox(true));
        user.run(add(FIRST)
                + diary("t", "a INT", directory.resolve("diary"))
                        .replace("'file'", "'url'='jdbc:mysql://db.invalid/x', 'file'"));
        assertThat(user.notices).singleElement().asString().contains("cannot confine trial.Trials$Diary");
        assertThat(user.error("INSERT INTO t VALUES (1)"))
                .contains("'url' of default.t, db.invalid, is outside the sandbox");
        assertThat(directory.resolve("diary")).doesNotExist();
    }

    private List<String> copies() {
        return List.of(directory.resolve("home/user-jars").toFile().list());
    }
}
