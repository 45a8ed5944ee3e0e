package dev.millrace.connector.files;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.connector.files.format.ColumnarFiles;
import dev.millrace.connector.files.format.FileFormat;
import dev.millrace.connector.files.format.TextFiles;
import dev.millrace.connector.files.orc.Orc;
import dev.millrace.connector.files.parquet.Parquet;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.LocalStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Options;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.format.TextFormat;
import java.io.IOException;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps tables as text, ORC or Parquet files, in a local directory or on HDFS. */
public final class FilesConnector implements Connector.ForFiles {
    private static final String ZONE = "table.local-time-zone";

    @Override
    public boolean serves(Definition.Stored definition) {
        return definition instanceof Definition.Table table
                && !table.layout().kind().isKeyed();
    }

    @Override
    public Set<String> check(Definition.Stored definition) {
        target(definition, Map.of());
        Set<String> unknown = new LinkedHashSet<>(definition.properties().keySet());
        unknown.removeIf(key -> key.equals(ZONE)
                || Location.isHadoopSetting(key)
                || knownProperties().stream().anyMatch(key::equalsIgnoreCase));
        return unknown;
    }

    @Override
    public Set<String> knownProperties() {
        return Stream.of(
                        TextFormat.knownProperties(),
                        TableOptions.KEYS,
                        FlushPolicy.KEYS,
                        Set.of(Orc.CODEC_KEY, Parquet.CODEC_KEY))
                .flatMap(Set::stream)
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public List<String> taskLibraries(Definition.Stored definition) {
        Definition.Table table = (Definition.Table) definition;
        List<String> format = switch (table.layout().kind()) {
            case ORC -> Orc.LIBRARIES;
            case PARQUET -> Parquet.LIBRARIES;
            default -> List.of();
        };
        return directory(table, false).location().libraries(format);
    }

    @Override
    public Target target(Definition.Stored definition, Map<String, String> settings) {
        return new FilesTarget(
                open((Definition.Table) definition, true),
                FlushPolicy.of(settings, definition.properties()),
                IntStream.range(0, definition.columns().size()).boxed().toList(),
                null);
    }

    @Override
    public Target insertion(Definition.Table table) {
        return new StatementTarget(open(table, false), false, List.of());
    }

    @Override
    public Target replacement(Definition.Table table, Optional<List<@Nullable Object>> partition) {
        FileTable opened = open(table, false);
        List<String> emptied = table.layout().partitionColumns() == 0
                ? List.of(Partitioning.ROOT)
                : partition.map(opened.directory().partitioning()::directory).stream()
                        .toList();
        return new StatementTarget(opened, true, emptied);
    }

    /** A source that is not LOCAL and names no file system is on the table's. */
    @Override
    public void load(
            Definition.Table table, List<@Nullable Object> partition, String source, boolean local, boolean overwrite)
            throws IOException {
        FileTable opened = open(table, false);
        Location home = opened.directory().location();
        boolean beside = !local && source.startsWith("/");
        if (!local
                && !beside
                && !(home.store() instanceof LocalStore)
                && !source.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:/.*")) {
            throw new MillraceException(
                    "cannot load the relative path '" + source + "' into " + table.name() + ", which is on HDFS",
                    "Give an absolute path on HDFS, or write LOAD DATA LOCAL to copy a local file.");
        }
        Location from = locate(beside ? home.store().show(source) : source, "the path to load", table, false);
        if ((from + "/").startsWith(home + "/")) {
            throw new MillraceException(
                    "cannot load " + from + ", which is in the directory of " + table.name(),
                    "The table reads the files in its directory as they are. Load from somewhere else.");
        }
        new Load(opened, format(table, opened.options()), storedColumns(table).size(), from)
                .run(opened.directory().partitioning().directory(partition), !local, overwrite);
    }

    @Override
    public List<List<@Nullable Object>> partitions(Definition.Table table) throws IOException {
        if (table.layout().partitionColumns() == 0) {
            return List.of();
        }
        TableDirectory directory = settled(table);
        return directory.partitions().stream().map(directory::values).distinct().toList();
    }

    @Override
    public boolean hasLogs(Definition.Table table, String job) throws IOException {
        TableDirectory directory = settled(table);
        return directory.everyFile(directory.partitions()).stream()
                .anyMatch(file -> file.isLog()
                        && file.written() != null
                        // The later outputs of a statement set add to the name.
                        && (file.written().job() + "-").startsWith(job + "-"));
    }

    @Override
    public void create(Definition.Table table) throws IOException {
        directory(table, false).create();
    }

    @Override
    public void drop(Definition.Table table) throws IOException {
        if (!table.external()) {
            settled(table).drop();
        }
    }

    @Override
    public void truncate(Definition.Table table) throws IOException {
        if (table.external()) {
            throw new MillraceException(
                    "cannot truncate " + table.name() + ", which is EXTERNAL",
                    "Its files are not Millrace's to delete. Remove them from " + table.location() + " yourself.");
        }
        settled(table).truncate();
    }

    @Override
    public void scan(Definition.Table table, List<Integer> columns, ZoneId zone, Consumer<Batch> consumer)
            throws IOException {
        scan(table, columns, zone, partition -> true, consumer);
    }

    @Override
    public void scan(
            Definition.Table table,
            List<Integer> columns,
            ZoneId zone,
            Predicate<List<@Nullable Object>> partitions,
            Consumer<Batch> consumer)
            throws IOException {
        FileTable opened = open(table, false);
        Location location = opened.directory().location();
        if (table.external()
                && !location.store()
                        .find(location.path())
                        .map(FileStore.Entry::isDirectory)
                        .orElse(false)) {
            throw new MillraceException(
                    "the directory of " + table.name() + " is missing: " + location,
                    "Put it back, or create the table again with another LOCATION.");
        }
        new TableScan(opened, format(table, opened.options()), table.columns().size(), columns, zone, consumer)
                .read(partitions);
    }

    private static FileTable open(Definition.Table table, boolean forJob) {
        TableOptions options = TableOptions.of(table.properties());
        return new FileTable(directory(table, forJob), format(table, options), options);
    }

    private static FileFormat format(Definition.Table table, TableOptions options) {
        List<Column> columns = storedColumns(table);
        Options properties = new Options(table.properties());
        return switch (table.layout().kind()) {
            case ORC -> new ColumnarFiles(new Orc(properties.choice(Orc.CODEC_KEY, Orc.CODECS)), columns);
            case PARQUET -> {
                String zone = table.properties().get(ZONE);
                String codec = properties.choice(Parquet.CODEC_KEY, Parquet.CODECS);
                yield new ColumnarFiles(
                        new Parquet(codec, zone == null ? ZoneId.systemDefault() : ZoneId.of(zone)), columns);
            }
            default ->
                TextFiles.of(
                        columns,
                        some -> TextFormat.forTable(some, table.format(), table.properties()),
                        options.headerLines(),
                        options.toleratesBadRows());
        };
    }

    private static List<Column> storedColumns(Definition.Table table) {
        int count = table.columns().size() - table.layout().partitionColumns();
        if (count == 0) {
            throw new MillraceException(table.name() + " has only partition columns", "Give it another column.");
        }
        return List.copyOf(table.columns().subList(0, count));
    }

    private static TableDirectory settled(Definition.Table table) throws IOException {
        TableDirectory directory = directory(table, false);
        Change.finishPending(directory);
        return directory;
    }

    private static TableDirectory directory(Definition.Table table, boolean forJob) {
        List<Column> keys = table.columns()
                .subList(storedColumns(table).size(), table.columns().size());
        for (Column key : keys) {
            if (key.type().equals(DataType.BINARY)
                    || !(key.type() instanceof DataType.Simple || key.type() instanceof DataType.Decimal)) {
                throw new MillraceException(
                        "cannot partition " + table.name() + " by " + key.name() + ", which is " + key.type(),
                        "Partition by a string, a number, a BOOLEAN, a DATE or a TIMESTAMP.");
            }
        }
        return new TableDirectory(
                locate(table.location(), "the LOCATION of " + table.name(), table, forJob),
                table.name().toString(),
                new Partitioning(List.copyOf(keys), Partitioning.HIVE_DEFAULT_NAME));
    }

    private static Location locate(String text, String what, Definition.Table table, boolean forJob) {
        try {
            return Location.parse(text, table.properties(), forJob);
        } catch (IllegalArgumentException e) {
            throw new MillraceException(
                    null,
                    what + " cannot be '" + text + "': " + e.getMessage(),
                    "Give a local path, or hdfs://host:port/path.",
                    e);
        }
    }
}
