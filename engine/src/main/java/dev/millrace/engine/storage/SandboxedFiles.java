package dev.millrace.engine.storage;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.flink.WithOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The filesystem connector in a sandbox: a path is read where it is until it is first written, under the home. */
record SandboxedFiles(FlinkConnector files, Locations locations) implements FlinkConnector {
    static final String CONNECTOR = "filesystem";

    private static final String PATH = "path";

    @Override
    public String identifier() {
        return files.identifier();
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        files.check(table, notices);
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        return files.identity(table);
    }

    @Override
    public List<String> taskLibraries(DeclaredTable table) {
        return files.taskLibraries(table);
    }

    @Override
    public TableSource source(DeclaredTable table) {
        Path standIn = standIn(table);
        if (Files.isDirectory(standIn)) {
            return files.source(at(standIn, table));
        } else if (Locations.isRemote(path(table))) {
            Sandbox.requireLoopback(path(table), "the path of " + table.name());
        }
        return files.source(at(path(table), table));
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return files.sink(at(standIn(table), table));
    }

    private Path standIn(DeclaredTable table) {
        return locations.standIn(
                Locations.declared(path(table).replaceFirst("^file:/+", "/")).replaceFirst("/+$", ""));
    }

    private static String path(DeclaredTable table) {
        return new WithOptions(table).required(PATH);
    }

    /** Hadoop's settings could make a client connect elsewhere than the path says. */
    private static DeclaredTable at(Object path, DeclaredTable table) {
        Map<String, String> options = Servers.withoutHadoopSettings(table.options());
        options.put(PATH, path.toString());
        return new DeclaredTable(
                table.name(),
                table.columns(),
                table.primaryKey(),
                table.partitionKeys(),
                options,
                Servers.withoutHadoopSettings(table.settings()),
                table.zone(),
                table.clock());
    }
}
