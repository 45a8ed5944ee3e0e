package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.store.HdfsStore;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.flink.WithOptions;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Serves {@code 'connector' = 'filesystem'}. */
public final class FilesystemConnector implements FlinkConnector {
    @Override
    public String identifier() {
        return "filesystem";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        WithOptions options = new WithOptions(table);
        FilesystemTable files = FilesystemTable.of(table, options, notices);
        FilesystemSource.of(files, options, notices);
        FilesystemSink.of(files, options, notices);
        options.noteUnknown(notices);
    }

    @Override
    public List<String> hosts(DeclaredTable table) {
        return open(table).directory(false).store() instanceof HdfsStore hdfs
                        && !hdfs.authority().isEmpty()
                ? List.of(URI.create("hdfs://" + hdfs.authority()).getHost())
                : List.of();
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        Map<String, String> identity = new TreeMap<>(table.options());
        identity.keySet()
                .retainAll(Set.of(FilesystemTable.FORMAT, FilesystemTable.DEFAULT_NAME, FilesystemSource.PATTERN));
        identity.put(
                FilesystemTable.PATH, open(table).directory(false).location().toString());
        if (table.options().containsKey(FilesystemSource.MONITOR_INTERVAL)) {
            identity.put(FilesystemSource.MONITOR_INTERVAL, "set");
        }
        return identity;
    }

    @Override
    public List<String> taskLibraries(DeclaredTable table) {
        FilesystemTable files = open(table);
        return files.contents().libraries(files.directory(false).location());
    }

    @Override
    public TableSource source(DeclaredTable table) {
        return FilesystemSource.of(open(table), new WithOptions(table), notice -> {});
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return FilesystemSink.of(open(table), new WithOptions(table), notice -> {});
    }

    private static FilesystemTable open(DeclaredTable table) {
        return FilesystemTable.of(table, new WithOptions(table), notice -> {});
    }
}
