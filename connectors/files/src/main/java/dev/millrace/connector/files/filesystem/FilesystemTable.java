package dev.millrace.connector.files.filesystem;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.files.Partitioning;
import dev.millrace.connector.files.TableDirectory;
import dev.millrace.connector.files.store.Location;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.rowdata.FlinkTypes;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/**
 * What reading and writing a table have in common.
 *
 * @param stored the positions of the columns that are in its files, which are all but the partition keys
 */
record FilesystemTable(DeclaredTable declared, List<Integer> stored, Partitioning partitioning, Contents contents) {
    static final String PATH = "path";
    static final String FORMAT = "format";
    static final String DEFAULT_NAME = "partition.default-name";

    private static final List<String> FORMATS =
            List.of("csv", "json", "raw", "debezium-json", "canal-json", "orc", "parquet");

    static FilesystemTable of(DeclaredTable table, WithOptions options, Consumer<String> notices) {
        if (options.required(PATH).isBlank()) {
            throw options.wrong(PATH, "Name a file or a directory.");
        }
        List<Integer> stored = IntStream.range(0, table.columns().getFieldCount())
                .filter(column -> !table.partitionKeys().contains(column))
                .boxed()
                .toList();
        if (stored.isEmpty()) {
            throw new MillraceException(table.name() + " has only partition columns", "Give it another column.");
        }
        RowType columns = new RowType(
                stored.stream().map(table.columns().getFields()::get).toList());
        options.required(FORMAT);
        String format = options.choice(FORMAT, FORMATS);
        Contents contents = switch (format) {
            case "orc", "parquet" -> ColumnarContents.of(format, columns, table, options, notices);
            default -> TextContents.of(format, columns, table, options);
        };
        Partitioning partitioning = new Partitioning(
                table.partitionKeys().stream()
                        .map(key -> partitionColumn(table, key))
                        .toList(),
                options.parsed(DEFAULT_NAME, "a name", name -> name, name -> !name.isEmpty())
                        .orElse("__DEFAULT_PARTITION__"));
        FilesystemTable files = new FilesystemTable(table, stored, partitioning, contents);
        files.directory(false);
        return files;
    }

    /** A job is patient with a NameNode that does not answer, and a statement is not. */
    TableDirectory directory(boolean forJob) {
        try {
            Location location =
                    Location.parse(requireNonNull(declared.options().get(PATH)), declared.settings(), forJob);
            return new TableDirectory(location, declared.name(), partitioning);
        } catch (IllegalArgumentException e) {
            // The path is not shown: the URL of an object store may hold its key.
            throw new MillraceException(
                    "'" + PATH + "' of " + declared.name() + " cannot be used: " + e.getMessage(),
                    "Give a local path, file:///path, or hdfs://host:port/path.");
        }
    }

    private static Column partitionColumn(DeclaredTable table, int key) {
        String name = table.columns().getFieldNames().get(key);
        LogicalType type = table.columns().getTypeAt(key);
        DataType held = FlinkTypes.heldAs(type);
        if (!type.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.NUMERIC)
                && !type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.DATE)
                && !held.equals(DataType.TIMESTAMP)) {
            throw new MillraceException(
                    "cannot partition " + table.name() + " by " + name + ", which is " + type,
                    "Partition by a string, a number, a BOOLEAN, a DATE or a TIMESTAMP of up to 6 digits.");
        }
        return new Column(name, held);
    }
}
