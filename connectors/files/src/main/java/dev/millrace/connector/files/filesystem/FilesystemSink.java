package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.FileTable;
import dev.millrace.connector.files.FilesTarget;
import dev.millrace.connector.files.PartitionCommit;
import dev.millrace.connector.files.TableDirectory;
import dev.millrace.connector.files.TableOptions;
import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.FlushPolicy;
import dev.millrace.core.connect.Target;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table as a job writes it. */
record FilesystemSink(
        FilesystemTable table,
        TableOptions rolling,
        @Nullable PartitionCommit commit) implements TableSink {
    private static final long DEFAULT_FILE_BYTES = 128 << 20;
    private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(30);

    static FilesystemSink of(FilesystemTable table, WithOptions options, Consumer<String> notices) {
        PartitionCommit commit = CommitRule.of(table, options, notices).orElse(null);
        boolean compacts = options.flag("auto-compaction", false);
        String notMerged = "files are closed at each checkpoint, but are not merged";
        if (compacts) {
            notices.accept(
                    "'auto-compaction' of " + table.declared().name() + " is only partly honoured: " + notMerged + ".");
        }
        options.noteIgnored("compaction.file-size", "files are not merged", notices);
        options.noteIgnored("compaction.parallelism", "files are not merged", notices);
        options.noteIgnored("sink.parallelism", "a job has one parallelism", notices);
        options.noteIgnored("sink.shuffle-by-partition.enable", "each writer has its own file in a partition", notices);
        options.noteIgnored(
                "sink.rolling-policy.check-interval", "the age of files is checked at each checkpoint", notices);
        Duration age = options.duration("sink.rolling-policy.rollover-interval").orElse(DEFAULT_INTERVAL);
        TableOptions rolling = TableOptions.rolling(
                Math.max(1, options.bytes("sink.rolling-policy.file-size").orElse(DEFAULT_FILE_BYTES)),
                compacts || commit != null || table.contents().rollsAtCheckpoints() ? 0 : age.toMillis(),
                options.duration("sink.rolling-policy.inactivity-interval")
                        .orElse(DEFAULT_INTERVAL)
                        .toMillis());
        return new FilesystemSink(table, rolling, commit);
    }

    @Override
    public Changes accepts() {
        return table.contents().changes();
    }

    @Override
    public boolean followsWatermark() {
        return commit instanceof CommitRule rule && rule.time() != null;
    }

    @Override
    public void verify() {
        TableDirectory directory = table.directory(false);
        try {
            directory.store().createDirectories(directory.location().path());
        } catch (IOException e) {
            throw new MillraceException(
                    null,
                    "cannot make " + directory.location() + " the directory of " + directory.tableName() + ": " + e,
                    "Set 'path' to a directory that you may write to.",
                    e);
        }
    }

    @Override
    public Target target(List<String> metadata, Changes changes) {
        DeclaredTable declared = table.declared();
        List<Integer> order = new ArrayList<>(table.stored());
        if (changes.hasKinds()) {
            order.add(declared.columns().getFieldCount());
        }
        order.addAll(declared.partitionKeys());
        FileTable files = new FileTable(table.directory(true), table.contents().logging(), rolling);
        return new FilesTarget(files, FlushPolicy.of(declared.settings(), Map.of()), order, commit);
    }
}
