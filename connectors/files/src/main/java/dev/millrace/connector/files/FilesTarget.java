package dev.millrace.connector.files;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.files.TableDirectory.Listed;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a job's rows exactly once. Opening a writer first settles the logs that the job's last run left.
 *
 * @param order the columns that go into the files, and then the partition columns
 */
public record FilesTarget(
        FileTable table,
        FlushPolicy flush,
        List<Integer> order,
        @Nullable PartitionCommit commit) implements Target {
    @Override
    public Writer open(Context context) throws IOException {
        table.directory().create();
        Change.finishPending(table.directory());
        recover(context);
        Publisher publisher = new JobPublisher(table, context);
        return new FilesWriter(
                table,
                rows -> rows.select(order),
                context,
                commit == null ? publisher : new SuccessFiles(publisher, table.directory(), context, commit),
                flush,
                table.rollBytes(context.parallelism()),
                table.options().rollMillis());
    }

    /**
     * The checkpoint that a job resumes from is complete, so a log that it knows is cut back to it and published. Any
     * other log came after it. No log is written to again, which would let a scan see a row made of two.
     */
    private void recover(Context context) throws IOException {
        TableDirectory directory = table.directory();
        directory.deleteStaged((file, entry) -> fallsTo(context, file));
        Map<String, Long> lengths = LogLengths.read(context.restored());
        List<Log> known = new ArrayList<>();
        for (Listed listed : directory.files(directory.partitions())) {
            TableFile file = listed.written();
            if (file != null && listed.isLog() && directory.owns(listed) && fallsTo(context, file)) {
                Long length = lengths.get(file.name(TableFile.Stage.PUBLISHED));
                if (length == null || directory.store().exists(directory.path(listed.identity()))) {
                    directory.store().delete(directory.path(listed.relative()));
                } else {
                    known.add(new Log(directory, listed.partition(), file, listed.relative(), length));
                }
            }
        }
        cutBack(known);
        for (Log log : known) {
            table.publish(log, table.finish(log, context));
        }
    }

    /**
     * A file falls to the writer with its subtask number, modulo the parallelism. The new files of a sibling that has
     * already opened carry that sibling's number, and so are never taken for old ones.
     */
    private static boolean fallsTo(Context writer, TableFile file) {
        return file.job().equals(writer.job()) && file.subtask() % writer.parallelism() == writer.subtask();
    }

    private void cutBack(List<Log> logs) throws IOException {
        FileStore store = table.directory().store();
        Map<String, Long> counted =
                logs.stream().collect(Collectors.toMap(log -> table.directory().path(log.relative()), Log::length));
        store.takeOver(counted.keySet()).forEach((path, length) -> {
            if (length < requireNonNull(counted.get(path))) {
                throw new MillraceException(
                        store.show(path) + " has lost rows: it holds " + length + " bytes, and the checkpoint counted "
                                + counted.get(path),
                        "Restore the file from a backup, or move it away to go on without its rows.");
            }
        });
        store.truncate(counted);
    }
}
