package dev.millrace.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.language.Dialect;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    private static final Definition.Stream STREAM = new Definition.Stream(
            new ObjectName("default", "订单'; --"),
            List.of(
                    new Column("price", new DataType.Decimal(10, 2)),
                    new Column(
                            "nested",
                            new DataType.MapOf(
                                    DataType.STRING,
                                    new DataType.ArrayOf(
                                            new DataType.StructOf(List.of(new Column("at", DataType.TIMESTAMP))))))),
            Map.of("price", "in yuan"),
            new RowFormat.Delimited("\001", null, null, null, "\n", null),
            Map.of("topic", "orders"));
    private static final Definition.Table TABLE = new Definition.Table(
            new ObjectName("default", "t"),
            List.of(new Column("n", DataType.INT)),
            Map.of(),
            new RowFormat.SerDe("JsonSerDe", Map.of("a", "b")),
            Map.of(),
            "warehouse/default.db/t",
            false,
            TableLayout.TEXT);
    private static final Definition.DerivedStream DERIVED =
            new Definition.DerivedStream(new ObjectName("default", "v"), List.of(), "SELECT 1", "default");
    private static final StoredJob JOB = new StoredJob(
            "j",
            new StoredJob.Statement(
                    "identity",
                    "INSERT",
                    "default",
                    true,
                    TABLE.name(),
                    List.of(
                            STREAM,
                            TABLE,
                            DERIVED,
                            new Definition.Stream(
                                    DERIVED.name(), List.of(), Map.of(), RowFormat.UNSPECIFIED, Map.of())),
                    Map.of("k", "v"),
                    Dialect.SLIPSTREAM,
                    Application.DEFAULT,
                    null,
                    List.of()),
            new StoredJob.Origin(
                    "key",
                    7,
                    "Asia/Shanghai",
                    null,
                    Map.of(
                            "default.s",
                            new StoredJob.Input(List.of("b:1"), Map.of(0, 5L), Map.of(0, 1L << 40), Map.of()))),
            new StoredJob.Attempt("f", null, 2),
            StoredJob.Status.RUNNING,
            3,
            null);

    private static final UserClass CLASS = new UserClass("a.B", List.of(new Jar("/我的 jars/b.jar", "abcd")), true);

    @TempDir
    private Path directory;

    private Path file() {
        return directory.resolve("catalog ?#%20.db");
    }

    @Test
    void keepsEverythingAcrossOpenings() throws IOException {
        try (Catalog catalog = Catalog.open(file())) {
            catalog.add(new Database("sales", "money"));
            List.of(STREAM, TABLE, DERIVED).forEach(catalog::add);
            catalog.save(JOB.with(StoredJob.Status.FAILED, 0, "why"));
            catalog.save(JOB);
        }
        try (Catalog catalog = Catalog.open(file())) {
            assertThat(catalog.databases())
                    .containsExactly(new Database("default", ""), new Database("sales", "money"));
            assertThat(catalog.definitions()).containsExactly(TABLE, DERIVED, STREAM);
            assertThat(catalog.find(STREAM.name())).contains(STREAM);
            assertThat(catalog.jobs()).containsExactly(JOB);
        }
        assertThat(directory.toFile().list()).hasSize(1);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
                .isEqualTo("rw-------");
    }

    @Test
    void listsItsJobsAsTheyAreAfterEachChange() {
        StoredJob failed = JOB.with(StoredJob.Status.FAILED, 0, "why");
        try (Catalog catalog = Catalog.open(file())) {
            assertThat(catalog.jobs()).isEmpty();
            catalog.save(JOB);
            assertThat(catalog.jobs()).containsExactly(JOB);
            catalog.replaceJob(JOB.id(), failed);
            assertThat(catalog.jobs()).containsExactly(failed);
            catalog.removeJob(JOB.id());
            assertThat(catalog.jobs()).isEmpty();
        }
    }

    @Test
    void readsWhatVersionOneStored() throws IOException {
        String stored = Files.readString(Path.of("src/test/resources/job-version-1.json"));
        assertThat(CatalogJson.read(stored, StoredJob.class)).isEqualTo(JOB);
    }

    @Test
    void readsWhatVersionTwoStored() throws IOException {
        FlinkSchema schema = new FlinkSchema(
                List.of(new FlinkSchema.Field("At", "TIMESTAMP(3)", FlinkSchema.Origin.METADATA, "timestamp", "when")),
                new FlinkSchema.Watermark("At", "`At`", 0L),
                new FlinkSchema.Key("PK_At", List.of("At")),
                List.of("At"));
        List<Column> columns = List.of(new Column("at", DataType.TIMESTAMP));
        String stored = Files.readString(Path.of("src/test/resources/definitions-version-2.json"));

        assertThat(CatalogJson.read(stored, Definition[].class))
                .containsExactly(
                        new Definition.FlinkTable(TABLE.name(), columns, schema, "", Map.of("connector", "kafka")),
                        new Definition.FlinkView(DERIVED.name(), columns, List.of("At"), "all", "SELECT 1"));
    }

    @Test
    void readsWhatVersionThreeStored() throws IOException {
        String stored = Files.readString(Path.of("src/test/resources/class-use-version-3.json"));
        assertThat(CatalogJson.read(stored, ClassUse.class))
                .isEqualTo(new ClassUse(
                        new ClassUse.Owner(true, "default", "f"), CLASS, List.of(new Jar("hdfs:/new.jar", "ef01"))));
    }

    @Test
    void classesGoWhereTheirOwnersGo() {
        ObjectName function = new ObjectName("sales", "f");
        ObjectName renamed = new ObjectName("default", "renamed");
        try (Catalog catalog = Catalog.open(file())) {
            UserClasses classes = catalog.userClasses();
            catalog.add(new Database("sales", ""));
            classes.saveFunction(function, CLASS);
            assertThat(classes.functions()).containsExactly(function);
            assertThat(classes.needJar("abcd")).isTrue();
            catalog.removeDatabase("sales");
            assertThat(classes.function(function)).isEmpty();
            assertThat(classes.needJar("abcd")).isFalse();

            catalog.add(STREAM);
            classes.saveOfDefinition(STREAM.name(), CLASS);
            catalog.replace(
                    STREAM.name(), new Definition.Stream(renamed, List.of(), Map.of(), STREAM.format(), Map.of()));
            assertThat(classes.ofDefinition(renamed)).contains(CLASS);
            catalog.remove(renamed);
            assertThat(classes.needJar("abcd")).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PRAGMA user_version = 2",
                "DROP TABLE streamjobs; DROP TABLE applications; PRAGMA user_version = 1"
            })
    void migratesAnOlderCatalogAndMarksItSoThatItsReleaseRefusesIt(String downgrade) throws SQLException {
        try (Catalog catalog = Catalog.open(file())) {
            catalog.add(TABLE);
            catalog.add(new Definition.Stream(
                    STREAM.name(),
                    List.of(),
                    Map.of(),
                    STREAM.format(),
                    Map.of("kafka.decoder", "a.B", "output", "custom")));
            for (String spelling : List.of("Custom", "CUSTOM")) {
                catalog.add(new Definition.Stream(
                        new ObjectName("default", spelling),
                        List.of(),
                        Map.of(),
                        STREAM.format(),
                        Map.of("output", spelling)));
            }
        }
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
                java.sql.Statement statement = connection.createStatement()) {
            statement.executeUpdate("DROP TABLE functions; DROP TABLE definition_classes;" + downgrade);
            try (Catalog catalog = Catalog.open(file())) {
                assertThat(catalog.find(TABLE.name())).contains(TABLE);
                assertThat(((Definition.Stream) catalog.find(STREAM.name()).orElseThrow()).properties())
                        .isEqualTo(Map.of("ignored.kafka.decoder", "a.B", "ignored.output", "custom"));
                for (String spelling : List.of("Custom", "CUSTOM")) {
                    assertThat(((Definition.Stream) catalog.find(new ObjectName("default", spelling))
                                            .orElseThrow())
                                    .properties())
                            .isEqualTo(Map.of("ignored.output", spelling));
                }
                catalog.userClasses().saveFunction(TABLE.name(), CLASS);
                assertThat(catalog.userClasses().function(TABLE.name())).contains(CLASS);
            }
            assertThat(statement.executeQuery("PRAGMA user_version").getInt(1)).isEqualTo(3);
        }
    }

    @Test
    void refusesANewerVersion() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
                java.sql.Statement statement = connection.createStatement()) {
            statement.executeUpdate("PRAGMA user_version = 99");
        }
        assertThatThrownBy(() -> Catalog.open(file()))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("newer Millrace");
    }

    @Test
    void namesADamagedFile() throws IOException {
        Files.writeString(file(), "not a database ".repeat(100));
        assertThatThrownBy(() -> Catalog.open(file()))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(file().toString());
    }
}
