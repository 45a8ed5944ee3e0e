package dev.millrace.connector.files;

import dev.millrace.connector.files.TableDirectory.Listed;
import dev.millrace.connector.files.format.FileFormat;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.error.MillraceException;
import dev.millrace.format.TextFileReader.Origin;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads every visible row of a table once, while jobs go on writing and publishing. */
final class TableScan {
    private static final Pattern TRANSACTION_DIRECTORY = Pattern.compile("(?:base|delta|delete_delta)_[0-9][0-9_v]*");
    private static final int MAX_DISAGREEMENTS = 4;

    private final FileTable table;
    private final TableDirectory directory;
    private final List<Integer> columns;
    private final int firstPartitionColumn;
    private final List<Integer> storedColumns;
    private final FileFormat.Reader reader;
    private final Consumer<Batch> consumer;
    /** Of the file that is being read, under whichever of its names. */
    private long rowsHandedOver;

    private long rowsToSkip;

    TableScan(
            FileTable table,
            FileFormat format,
            int columnCount,
            List<Integer> columns,
            ZoneId zone,
            Consumer<Batch> consumer) {
        this.table = table;
        this.directory = table.directory();
        this.columns = columns;
        this.firstPartitionColumn =
                columnCount - directory.partitioning().columns().size();
        this.storedColumns = columns.stream()
                .filter(column -> column < firstPartitionColumn)
                .distinct()
                .toList();
        this.reader = format.reader(storedColumns, zone);
        this.consumer = consumer;
    }

    void read(Predicate<List<@Nullable Object>> wanted) throws IOException {
        for (Listed file : list(wanted)) {
            List<@Nullable Object> values = directory.values(file.partition());
            rowsHandedOver = 0;
            if (file.isLog()) {
                // Recovery may also have deleted the log, whose rows then are not the table's.
                if (!readIfPresent(file.relative(), Origin.UNFINISHED, values)) {
                    readIfPresent(file.identity(), Origin.MILLRACE, values);
                }
            } else if (!readIfPresent(file.relative(), origin(file), values) && !table.isCapped()) {
                throw new MillraceException(
                        directory.show(file.relative()) + " was removed while " + directory.tableName()
                                + " was being read",
                        "Run the statement again.");
            }
        }
    }

    /**
     * If two listings agree, and no change was pending between them, they show no change half made. Busy jobs may keep
     * them from ever agreeing. Then the last two are taken together, since either can miss a file that is being renamed.
     */
    private List<Listed> list(Predicate<List<@Nullable Object>> wanted) throws IOException {
        List<Listed> earlier = listOnce(wanted);
        int disagreements = 0;
        while (true) {
            if (Change.finishPending(directory)) {
                earlier = listOnce(wanted);
                continue;
            }
            List<Listed> later = listOnce(wanted);
            if (identities(earlier).equals(identities(later)) || ++disagreements == MAX_DISAGREEMENTS) {
                return TableDirectory.merge(earlier, later);
            }
            earlier = later;
        }
    }

    private List<Listed> listOnce(Predicate<List<@Nullable Object>> wanted) throws IOException {
        return directory.files(
                directory.partitions().stream()
                        .filter(partition -> wanted.test(directory.values(partition)))
                        .toList(),
                this::refuseTransactions);
    }

    /** Passing over such a directory, as over any other, would show the table without its rows. */
    private void refuseTransactions(String subdirectory) {
        if (TRANSACTION_DIRECTORY.matcher(subdirectory).matches()) {
            throw new MillraceException(
                    "cannot read " + directory.tableName() + ": " + subdirectory
                            + " shows that its files are those of a transactional Hive table",
                    "In Hive, copy its rows into a table that is not transactional, and read that.");
        }
    }

    private static Set<String> identities(List<Listed> files) {
        return files.stream().map(Listed::identity).collect(Collectors.toSet());
    }

    private static Origin origin(Listed file) {
        return file.written() == null ? Origin.FOREIGN : file.written().origin();
    }

    /** HDFS may fail a reader whose file is renamed or deleted. The published file has the same rows in the same order. */
    private boolean readIfPresent(String relative, Origin origin, List<@Nullable Object> values) throws IOException {
        rowsToSkip = rowsHandedOver;
        try (FileStore.Input input = directory.store().open(directory.path(relative))) {
            reader.read(input, directory.show(relative), origin, rows -> accept(rows, values));
            return true;
        } catch (IOException e) {
            if (e instanceof NoSuchFileException || !directory.store().exists(directory.path(relative))) {
                return false;
            }
            throw new MillraceException(
                    null,
                    "cannot read " + directory.show(relative) + ": " + e.getMessage(),
                    "Mend the file or the table's definition, or move the file out of the table's directory.",
                    e);
        }
    }

    private void accept(Batch stored, List<@Nullable Object> values) {
        int skipped = (int) Math.min(rowsToSkip, stored.size());
        int size = stored.size() - skipped;
        rowsToSkip -= skipped;
        rowsHandedOver += size;
        if (size == 0) {
            return;
        }
        Batch rows = skipped == 0 ? stored : stored.gather(RowNumbers.range(skipped, stored.size()), size);
        List<Vector> vectors = new ArrayList<>();
        for (int column : columns) {
            int level = column - firstPartitionColumn;
            vectors.add(
                    level < 0
                            ? rows.column(storedColumns.indexOf(column))
                            : Vector.repeat(
                                    directory
                                            .partitioning()
                                            .columns()
                                            .get(level)
                                            .type()
                                            .storage(),
                                    values.get(level),
                                    size));
        }
        consumer.accept(new Batch(vectors, size));
    }
}
