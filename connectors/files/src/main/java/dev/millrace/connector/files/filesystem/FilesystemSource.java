package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.flinkformat.FlinkFormat;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * A table as a job reads it.
 *
 * @param monitorInterval how often to look for new files; null if the table ends with those that it has
 */
record FilesystemSource(
        FilesystemTable table,
        @Nullable Pattern pattern,
        @Nullable Duration monitorInterval) implements TableSource {
    static final String MONITOR_INTERVAL = "source.monitor-interval";
    static final String PATTERN = "source.path.regex-pattern";

    /** Each lane has its own watermark, so more lanes mean fewer late rows. But an open columnar file takes much memory. */
    private static final int TEXT_LANES = 16;

    private static final int COLUMNAR_LANES = 4;

    static FilesystemSource of(FilesystemTable table, WithOptions options, Consumer<String> notices) {
        options.noteIgnored("source.report-statistics", "plans do not use the statistics of files", notices);
        Optional<Duration> interval = options.duration(MONITOR_INTERVAL);
        if (interval.filter(Duration::isZero).isPresent()) {
            throw options.wrong(MONITOR_INTERVAL, "Set it to more than zero, such as '10 s'.");
        }
        return new FilesystemSource(
                table,
                options.parsed(PATTERN, "a regular expression", Pattern::compile)
                        .orElse(null),
                interval.orElse(null));
    }

    @Override
    public Changes changes() {
        return table.contents().changes();
    }

    @Override
    public boolean ends() {
        return monitorInterval == null;
    }

    @Override
    public Map<String, LogicalType> metadata() {
        return Arrays.stream(FileFact.values()).collect(Collectors.toMap(FileFact::key, FileFact::type));
    }

    @Override
    public TableSource narrowed(Map<String, LogicalType> types) {
        if (!(table.contents() instanceof TextContents text)) {
            return this;
        }
        Contents contents = new TextContents(
                text.format(), FlinkFormat.narrowed(text.columns(), types), text.edges(), text.takesAnyBytes());
        return new FilesystemSource(
                new FilesystemTable(table.declared(), table.stored(), table.partitioning(), contents),
                pattern,
                monitorInterval);
    }

    @Override
    public Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit) {
        ScanLayout layout = ScanLayout.of(table, columns, metadata);
        return new Scan() {
            @Override
            public void prepare(String directory) {
                List<SourceFile> files = finder(false).findFirst();
                new FileList(lanes(files.size()), files).write(directory);
            }

            @Override
            public Feed feed(String directory) {
                return new FileFeed(finder(true), layout, table.declared().clock(), directory);
            }

            @Override
            public Decoder.Factory decoder() {
                return layout.decoder();
            }
        };
    }

    private FileFinder finder(boolean forJob) {
        return new FileFinder(table.directory(forJob), pattern, monitorInterval);
    }

    /** Changes must stay in order, and a lane that waited for its first file would hold the watermark back. */
    private int lanes(int files) {
        if (changes().hasKinds() || !ends()) {
            return 1;
        }
        int least = table.contents() instanceof TextContents ? TEXT_LANES : COLUMNAR_LANES;
        return Math.max(1, Math.min(files, Math.max(least, Runtime.getRuntime().availableProcessors())));
    }
}
