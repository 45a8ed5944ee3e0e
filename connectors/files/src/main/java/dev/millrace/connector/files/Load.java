package dev.millrace.connector.files;

import dev.millrace.connector.files.TableFile.Stage;
import dev.millrace.connector.files.format.FileFormat;
import dev.millrace.connector.files.format.TextFiles;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.files.store.Location;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import dev.millrace.format.TextFileReader.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * LOAD DATA. Every file is read through before anything is touched. A move is a copy, whose source is deleted once the
 * table has it, so no failure loses a file.
 *
 * @param storedColumns how many columns the table's files have
 */
record Load(FileTable table, FileFormat format, int storedColumns, Location source) {
    void run(String partition, boolean moves, boolean overwrite) throws IOException {
        TableDirectory directory = table.directory();
        List<String> files = sourceFiles();
        for (String file : files) {
            check(file);
        }
        Target.Context author = new Target.Context(UUID.randomUUID().toString().replace("-", ""), 0, 1, List.of());
        Change change = new Change(directory, author);
        try (Closeable discarded = change::discard) {
            for (String file : files) {
                TableFile copy = directory.newFile(author, extension(file));
                if (copy(file, copy.name(Stage.STAGED))) {
                    change.publish(copy.name(Stage.STAGED), partition, copy);
                }
            }
            if (overwrite) {
                change.replace(partition);
            }
            change.commit();
        }
        if (moves) {
            for (String file : files) {
                source.store().delete(file);
            }
        }
    }

    private List<String> sourceFiles() throws IOException {
        FileStore.Entry found = source.store()
                .find(source.path())
                .orElseThrow(() -> refusal("there is no such file or directory", "Check the path."));
        if (!found.isDirectory()) {
            return List.of(source.path());
        }
        List<String> files = new ArrayList<>();
        for (FileStore.Entry entry : source.store().list(source.path())) {
            if (TableDirectory.isVisible(entry)) {
                files.add(source.resolve(entry.name()));
            } else if (entry.isDirectory() && !TableDirectory.isHidden(entry)) {
                throw refusal("it holds the directory " + entry.name(), "Load each directory of files by itself.");
            }
        }
        if (files.isEmpty()) {
            throw refusal("it holds no files", "Check the path. Names that begin with . or _ are passed over.");
        }
        return files;
    }

    private void check(String file) throws IOException {
        String name = source.store().show(file);
        List<Integer> columns = IntStream.range(0, storedColumns).boxed().toList();
        try (FileStore.Input input = source.store().open(file)) {
            format.reader(columns, ZoneOffset.UTC).read(input, name, origin(file), rows -> {});
        } catch (IOException e) {
            throw new MillraceException(
                    null,
                    "cannot load " + name + " into " + table.directory().tableName() + ": " + e.getMessage(),
                    "LOAD DATA converts nothing. Load the file into a table of its own format and columns, and INSERT … SELECT from that.",
                    e);
        }
    }

    /** False for an empty file, which is left out. */
    private boolean copy(String file, String staged) throws IOException {
        try (FileStore.Input input = source.store().open(file)) {
            if (input.length() == 0) {
                return false;
            }
            try (FileStore.Output output =
                    table.directory().store().create(table.directory().path(staged))) {
                input.transferTo(output);
                output.force();
            }
            return true;
        }
    }

    private String extension(String file) {
        if (!(format instanceof TextFiles) || origin(file) == Origin.MILLRACE) {
            return format.extension();
        }
        return TableFile.LOADED_TEXT + (file.endsWith(TextFiles.GZIP_SUFFIX) ? TextFiles.GZIP_SUFFIX : "");
    }

    private static Origin origin(String file) {
        return TableFile.parse(file.substring(file.lastIndexOf('/') + 1), Stage.PUBLISHED)
                .map(TableFile::origin)
                .orElse(Origin.FOREIGN);
    }

    private MillraceException refusal(String cause, String remedy) {
        return new MillraceException("cannot load " + source + ": " + cause, remedy);
    }
}
