package dev.millrace.connector.files;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.catalog.TableLayout;
import dev.millrace.connector.files.format.ColumnarFiles;
import dev.millrace.connector.files.orc.Orc;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.LocalStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Something else happens between a publisher's last look at its log and its renaming of the file made from it. */
class PublicationRaceTest {
    private static final List<Column> COLUMNS =
            List.of(new Column("id", DataType.BIGINT), new Column("note", DataType.STRING));
    private static final Target.Context WRITER = new Target.Context("j", 0, 1, List.of());

    @TempDir
    Path directory;

    private TestTable table;
    private Log log;

    @BeforeEach
    void closeALog() throws IOException {
        table = TestTable.of(TableLayout.Kind.ORC, directory.toString(), Map.of(), false);
        try (Target.Writer writer = table.job("j", Map.of())) {
            TestTable.write(writer, 1, "old");
            writer.snapshot(1);
        }
        TableDirectory plain = on(new LocalStore()).directory();
        TableDirectory.Listed listed = plain.files(plain.partitions()).get(0);
        log = new Log(plain, "", requireNonNull(listed.written()), listed.relative(), listed.length());
    }

    @Test
    void aLogThatTwoRunsOfATaskPublishKeepsItsRows() throws IOException {
        FileTable successor = on(new LocalStore());
        publishAfter(() -> successor.publish(log, successor.finish(log, WRITER)));

        assertThat(table.rows()).containsExactly("1|old");
        assertThat(table.files()).hasSize(1);
    }

    @Test
    void truncatedRowsDoNotComeBack() throws IOException {
        publishAfter(() -> TestTable.CONNECTOR.truncate(table.definition()));

        assertThat(table.files()).isEmpty();
    }

    @Test
    void overwrittenRowsDoNotComeBack() throws IOException {
        publishAfter(() -> table.overwrite(Optional.empty(), List.of(TestTable.row(2, "new"))));

        assertThat(table.rows()).containsExactly("2|new");
        assertThat(table.files()).hasSize(1);
    }

    private void publishAfter(Log.Action rival) throws IOException {
        FileStore disk = new LocalStore();
        FileTable slow = on((FileStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("rename")) {
                        rival.run();
                    }
                    return method.invoke(disk, arguments);
                }));
        slow.publish(log, slow.finish(log, WRITER));
    }

    private FileTable on(FileStore store) {
        return new FileTable(
                new TableDirectory(
                        new Location(store, directory.toString()),
                        table.definition().name().toString(),
                        new Partitioning(List.of(), Partitioning.HIVE_DEFAULT_NAME)),
                new ColumnarFiles(new Orc("NONE"), COLUMNS),
                TableOptions.of(Map.of()));
    }
}
