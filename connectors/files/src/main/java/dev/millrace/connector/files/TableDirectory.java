package dev.millrace.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.files.TableFile.Stage;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's directory. It may hold other things too, so nothing is deleted that Millrace did not write for this table.
 * Logs are in their partitions, and staged files at the top.
 */
public record TableDirectory(Location location, String tableName, Partitioning partitioning) implements Serializable {
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
    /** Hive on Tez leaves each branch of a UNION ALL in a directory of its own. */
    private static final String UNION_PREFIX = "HIVE_UNION_SUBDIR_";

    private static final AtomicLong LAST_CREATED_MICROS = new AtomicLong();

    /**
     * A file with rows: a log, or one that Hive would read.
     *
     * @param written null unless Millrace wrote it, for this table or another
     */
    public record Listed(
            String partition,
            String name,
            long length,
            long modifiedMillis,
            @Nullable TableFile written,
            boolean isLog) {
        /** Its path below the table's directory. */
        public String relative() {
            return partition + name;
        }

        /** The same before and after it is published. */
        public String identity() {
            return written == null ? relative() : partition + written.name(Stage.PUBLISHED);
        }
    }

    public FileStore store() {
        return location.store();
    }

    public String path(String relative) {
        return location.resolve(relative);
    }

    public String show(String relative) {
        return store().show(path(relative));
    }

    public void create() throws IOException {
        if (!store().find(location.path()).map(FileStore.Entry::isDirectory).orElse(true)) {
            throw new MillraceException(
                    "the LOCATION of " + tableName + " is not a directory: " + location,
                    "Name the directory that holds the table's files.");
        }
        store().createDirectories(location.path());
    }

    TableFile newFile(Target.Context writer, String extension) {
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        long created = LAST_CREATED_MICROS.updateAndGet(last -> Math.max(last + 1, now));
        String nonce = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        return new TableFile(created, tag(), nonce, writer.subtask(), writer.job(), extension);
    }

    /** Whoever made them. Without partition columns, the directory itself is the one partition. */
    public List<String> partitions() throws IOException {
        List<String> partitions = List.of(Partitioning.ROOT);
        for (int level = 0; level < partitioning.columns().size(); level++) {
            List<String> deeper = new ArrayList<>();
            for (String parent : partitions) {
                for (FileStore.Entry entry : store().list(path(parent))) {
                    if (entry.isDirectory() && partitioning.names(level, entry.name())) {
                        deeper.add(parent + entry.name() + "/");
                    }
                }
            }
            partitions = deeper;
        }
        return partitions;
    }

    public List<@Nullable Object> values(String partition) {
        return partitioning.values(partition, location.toString());
    }

    /** By partition, then by name. One that is published meanwhile may be there twice, or not at all. */
    List<Listed> files(Collection<String> partitions) throws IOException {
        return files(partitions, subdirectory -> {});
    }

    /** The same, and tells {@code subdirectories} the name of each that it passes over. */
    List<Listed> files(Collection<String> partitions, Consumer<String> subdirectories) throws IOException {
        List<Listed> files = new ArrayList<>();
        for (String partition : partitions) {
            for (FileStore.Entry entry : store().list(path(partition))) {
                Optional<Listed> file = listed(partition, entry);
                if (file.isPresent()) {
                    files.add(file.get());
                } else if (entry.isDirectory() && entry.name().startsWith(UNION_PREFIX)) {
                    files.addAll(files(List.of(partition + entry.name() + "/"), subdirectories));
                } else if (entry.isDirectory()) {
                    subdirectories.accept(entry.name());
                }
            }
        }
        return files;
    }

    /** What a partition's entry is, if it is a file with rows. */
    public static Optional<Listed> listed(String partition, FileStore.Entry entry) {
        Optional<TableFile> log = TableFile.parse(entry.name(), Stage.LOG);
        if (log.isEmpty() && !isVisible(entry)) {
            return Optional.empty();
        }
        TableFile written =
                log.or(() -> TableFile.parse(entry.name(), Stage.PUBLISHED)).orElse(null);
        return Optional.of(
                new Listed(partition, entry.name(), entry.length(), entry.modifiedMillis(), written, log.isPresent()));
    }

    /** Like {@link #files}, but leaves none out: a file is published only once, so one of two listings has it. */
    List<Listed> everyFile(Collection<String> partitions) throws IOException {
        return merge(files(partitions), files(partitions));
    }

    /** Each file once, and as published if it was seen so. Other programs' files come first, then Millrace's by age. */
    public static List<Listed> merge(List<Listed> first, List<Listed> second) {
        Map<String, Listed> files = new HashMap<>();
        Stream.concat(first.stream(), second.stream())
                .forEach(file -> files.merge(file.identity(), file, (one, other) -> one.isLog() ? other : one));
        return files.values().stream()
                .sorted(Comparator.comparing(Listed::partition)
                        .thenComparing(file -> file.written() != null)
                        .thenComparing(Listed::identity))
                .toList();
    }

    /** Whether Hive would read it. */
    static boolean isVisible(FileStore.Entry entry) {
        return !entry.isDirectory() && !isHidden(entry);
    }

    public static boolean isHidden(FileStore.Entry entry) {
        return entry.name().startsWith(".") || entry.name().startsWith("_");
    }

    boolean owns(Listed file) {
        return file.written() != null && file.written().table().equals(tag());
    }

    /** The names that a file may have by now. Its log comes first, so that one that is being published is still found. */
    static List<String> namesOf(Listed file) {
        return file.written() == null
                ? List.of(file.relative())
                : List.of(file.partition() + file.written().name(Stage.LOG), file.identity());
    }

    /** The directory of a path below the table's. */
    static String parent(String relative) {
        return relative.substring(0, relative.lastIndexOf('/') + 1);
    }

    /** Makes new and changed names durable, in some partitions and the directories above them. */
    void force(Collection<String> partitions) throws IOException {
        Set<String> directories = new HashSet<>();
        for (String partition : partitions) {
            directories.add(Partitioning.ROOT);
            for (int slash = partition.indexOf('/'); slash >= 0; slash = partition.indexOf('/', slash + 1)) {
                directories.add(partition.substring(0, slash));
            }
        }
        for (String directory : directories) {
            store().forceNames(path(directory));
        }
    }

    void truncate() throws IOException {
        List<Listed> files = everyFile(partitions());
        for (Listed file : files) {
            if (!owns(file)) {
                throw new MillraceException(
                        "cannot truncate " + tableName + ": " + show(file.relative())
                                + " was not written to it by Millrace",
                        "Millrace deletes only the files that it wrote. Move the others away, then truncate again.");
            }
        }
        deleteOwn(files);
    }

    void drop() throws IOException {
        deleteStaged((file, entry) -> true);
        List<String> partitions = partitions();
        deleteOwn(everyFile(partitions));
        for (String partition : partitions) {
            for (int slash = partition.length() - 1; slash > 0; slash = partition.lastIndexOf('/', slash - 1)) {
                store().deleteIfEmpty(path(partition.substring(0, slash)));
            }
        }
        store().deleteIfEmpty(location.path());
    }

    /** Deletes what killed statements left behind. */
    void deleteAbandoned() throws IOException {
        long limit = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        // HDFS leaves a file's time alone while it is open, so a statement's newest file speaks for them all.
        Set<String> alive = new HashSet<>();
        for (FileStore.Entry entry : store().list(location.path())) {
            if (entry.modifiedMillis() >= limit) {
                TableFile.parse(entry.name(), Stage.STAGED).ifPresent(file -> alive.add(file.job()));
            }
        }
        deleteStaged((file, entry) -> entry.modifiedMillis() < limit && !alive.contains(file.job()));
    }

    void deleteStaged(BiPredicate<TableFile, FileStore.Entry> chosen) throws IOException {
        String tag = tag();
        for (FileStore.Entry entry : store().list(location.path())) {
            Optional<TableFile> file = TableFile.parse(entry.name(), Stage.STAGED);
            if (file.isPresent() && file.get().table().equals(tag) && chosen.test(file.get(), entry)) {
                store().delete(path(entry.name()));
            }
        }
    }

    /**
     * Deletes the oldest files until the table fits {@code maxBytes}. A flood can fill it between two checkpoints, so
     * the caller's own closed logs may go too.
     */
    void shrinkTo(long maxBytes, Set<TableFile> closedLogs) throws IOException {
        List<Listed> files = files(partitions()).stream()
                .filter(this::owns)
                .sorted(Comparator.comparing(Listed::isLog).thenComparing(Listed::name))
                .toList();
        long total = files.stream().mapToLong(Listed::length).sum();
        for (Listed file : files) {
            if (total > maxBytes && (!file.isLog() || closedLogs.contains(file.written()))) {
                total -= file.length();
                store().delete(path(file.relative()));
            }
        }
    }

    /**
     * Deletes the staged files that were made from some logs. Rows are removed in this order: logs, these, visible files.
     * A publisher renames a staged file only if its log outlived its making, so one of the last two steps finds it.
     */
    void deleteCopiesOf(List<String> logs) throws IOException {
        Set<String> lineages = logs.stream()
                .flatMap(log -> logAt(log).stream())
                .map(TableFile::lineage)
                .collect(Collectors.toSet());
        if (lineages.isEmpty()) {
            return;
        }
        for (FileStore.Entry entry : store().list(location.path())) {
            if (TableFile.parse(entry.name(), Stage.STAGED)
                    .filter(file -> lineages.contains(file.lineage()))
                    .isPresent()) {
                store().delete(path(entry.name()));
            }
        }
    }

    /** The log that a path below the table's directory names, if it names one. */
    static Optional<TableFile> logAt(String relative) {
        return TableFile.parse(relative.substring(parent(relative).length()), Stage.LOG);
    }

    private void deleteOwn(List<Listed> files) throws IOException {
        List<Listed> own = files.stream().filter(this::owns).toList();
        List<String> logs = own.stream().map(file -> namesOf(file).get(0)).toList();
        for (String log : logs) {
            store().delete(path(log));
        }
        deleteCopiesOf(logs);
        for (Listed file : own) {
            store().delete(path(file.identity()));
        }
    }

    private String tag() {
        return UUID.nameUUIDFromBytes(tableName.getBytes(UTF_8)).toString().substring(0, 8);
    }
}
