package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.TableDirectory;
import dev.millrace.connector.files.TableDirectory.Listed;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists a table's files, at any depth. A table that ends also has the rows that jobs have flushed to their logs. One that
 * is monitored waits for their publication, because it would read a row again that recovery took back and wrote anew.
 *
 * @param pattern what a file's whole path must match
 */
record FileFinder(
        TableDirectory directory,
        @Nullable Pattern pattern,
        @Nullable Duration monitorInterval) implements Serializable {
    /** For a job's start. As in Flink, a partitioned table with no directory is empty. */
    List<SourceFile> findFirst() {
        List<SourceFile> files = find();
        try {
            if (files.isEmpty()
                    && directory.partitioning().columns().isEmpty()
                    && !directory.store().exists(directory.location().path())) {
                throw new MillraceException(
                        "cannot read " + directory.tableName() + ": there is no " + directory.location(),
                        "Set 'path' to a file or a directory that exists. For wildcards, use '"
                                + FilesystemSource.PATTERN + "'.");
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return files;
    }

    /** In the order of reading: by directory and name, or for a monitored table by age. */
    List<SourceFile> find() {
        try {
            Stream<SourceFile> files = everyFile()
                    .filter(file ->
                            pattern == null || pattern.matcher(file.path()).matches());
            return monitorInterval == null
                    ? files.toList()
                    : files.filter(file -> !file.wasLog())
                            .sorted(Comparator.comparing(SourceFile::modifiedMillis))
                            .toList();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Stream<SourceFile> everyFile() throws IOException {
        String root = directory.location().path();
        Optional<FileStore.Entry> single = directory.store().find(root).filter(entry -> !entry.isDirectory());
        if (single.isPresent()) {
            if (!directory.partitioning().columns().isEmpty()) {
                throw new IOException("it is a file, and the 'path' of a partitioned table is a directory");
            }
            return Stream.of(new SourceFile(
                    root, "", "", single.get().length(), single.get().modifiedMillis()));
        }
        // A file that is being published can be missing from one listing, but not from two.
        List<Listed> files = TableDirectory.merge(walk(), monitorInterval == null ? walk() : List.of());
        return files.stream()
                .map(file -> new SourceFile(
                        directory.path(file.identity()),
                        file.isLog() ? directory.path(file.relative()) : "",
                        file.partition(),
                        file.length(),
                        file.modifiedMillis()));
    }

    private List<Listed> walk() throws IOException {
        List<Listed> files = new ArrayList<>();
        Deque<String> unlisted = new ArrayDeque<>(directory.partitions());
        while (!unlisted.isEmpty()) {
            String parent = unlisted.remove();
            for (FileStore.Entry entry : directory.store().list(directory.path(parent))) {
                if (!entry.isDirectory()) {
                    TableDirectory.listed(parent, entry).ifPresent(files::add);
                } else if (!TableDirectory.isHidden(entry)) {
                    unlisted.add(parent + entry.name() + "/");
                }
            }
        }
        // A directory that tells no values fails the statement, and not the job.
        files.stream().map(Listed::partition).distinct().forEach(directory::values);
        return files;
    }

    private MillraceException failure(IOException cause) {
        return new MillraceException(
                null,
                "cannot list " + directory.location() + " for " + directory.tableName() + ": " + cause,
                "Check the table's 'path'.",
                cause);
    }
}
