package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.PartitionCommit;
import dev.millrace.connector.files.Partitioning;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.Column;
import dev.millrace.operator.window.Watermarks;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The options {@code sink.partition-commit.*}.
 *
 * @param time null if the trigger is the clock, and not the watermark
 */
record CommitRule(
        String fileName,
        JobClock clock,
        long delayMillis,
        @Nullable PartitionTime time) implements PartitionCommit {
    private static final String POLICY = "sink.partition-commit.policy.kind";
    private static final String EXTRACTOR = "partition.time-extractor.kind";

    static Optional<PartitionCommit> of(FilesystemTable table, WithOptions options, Consumer<String> notices) {
        boolean byWatermark = options.choice("sink.partition-commit.trigger", List.of("process-time", "partition-time"))
                .equals("partition-time");
        Duration delay = options.duration("sink.partition-commit.delay").orElse(Duration.ZERO);
        String fileName = options.parsed(
                        "sink.partition-commit.success-file.name",
                        "a file's name",
                        name -> name,
                        name -> name.matches("[^/]*[^/.][^/]*"))
                .orElse("_SUCCESS");
        PartitionTime time = PartitionTime.of(table.partitioning(), options);
        boolean usualExtractor = options.text(EXTRACTOR).orElse("default").equals("default");
        if (options.text(POLICY).isEmpty()) {
            return Optional.empty();
        } else if (table.partitioning().columns().isEmpty()) {
            options.noteIgnored(POLICY, "the table has no partitions", notices);
            return Optional.empty();
        } else if (!options.required(POLICY).strip().equalsIgnoreCase("success-file")) {
            throw options.wrong(
                    POLICY, "Set it to 'success-file'. Millrace has no metastore, and loads no custom policy.");
        } else if (byWatermark && !usualExtractor) {
            throw options.wrong(
                    EXTRACTOR, "Describe the time with 'partition.time-extractor.timestamp-pattern' instead.");
        }
        return Optional.of(
                new CommitRule(fileName, table.declared().clock(), delay.toMillis(), byWatermark ? time : null));
    }

    @Override
    public boolean isDue(String partition, long sinceMillis, long watermark) {
        if (watermark == Watermarks.END) {
            return true;
        }
        return time == null
                ? delayMillis == 0 || clock.epochMillis() - sinceMillis > delayMillis
                : time.epochMillis(partition).stream().anyMatch(start -> watermark > start + delayMillis);
    }

    /**
     * Reads a time from a partition's values.
     *
     * @param template text in which {@code $name} stands for a value
     */
    record PartitionTime(Partitioning partitioning, String template, String pattern, ZoneId zone)
            implements Serializable {
        private static final Logger LOG = LoggerFactory.getLogger(PartitionTime.class);
        private static final String USUAL_PATTERN = "y-M-d[ H:m:s[.SSSSSSSSS][.SSSSSS][.SSS][.SS][.S]]";

        static PartitionTime of(Partitioning partitioning, WithOptions options) {
            String first = partitioning.columns().stream()
                    .findFirst()
                    .map(column -> "$" + column.name())
                    .orElse("");
            return new PartitionTime(
                    partitioning,
                    options.text("partition.time-extractor.timestamp-pattern").orElse(first),
                    options.parsed(
                                    "partition.time-extractor.timestamp-formatter",
                                    "a pattern, such as 'yyyyMMdd HH'",
                                    pattern -> {
                                        formatter(pattern);
                                        return pattern;
                                    })
                            .orElse(USUAL_PATTERN),
                    options.parsed(
                                    "sink.partition-commit.watermark-time-zone",
                                    "a zone, such as 'Asia/Shanghai'",
                                    PartitionTime::zone)
                            .orElse(ZoneOffset.UTC));
        }

        /** A partition that tells no time, such as that of NULL, must not stop the job. */
        OptionalLong epochMillis(String partition) {
            try {
                TemporalAccessor parsed = formatter(pattern).parse(fill(partition));
                LocalTime timeOfDay =
                        Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
                return OptionalLong.of(LocalDate.from(parsed)
                        .atTime(timeOfDay)
                        .atZone(zone)
                        .toInstant()
                        .toEpochMilli());
            } catch (DateTimeException e) {
                LOG.warn(
                        "Partition {} tells no time, and is not committed until the input ends: {}",
                        partition,
                        e.getMessage());
                return OptionalLong.empty();
            }
        }

        private String fill(String partition) {
            List<String> names =
                    partitioning.columns().stream().map(Column::name).toList();
            List<String> values = partitioning.texts(partition);
            String anyName = names.stream()
                    .sorted(Comparator.comparing(String::length).reversed())
                    .map(Pattern::quote)
                    .collect(Collectors.joining("|", "\\$(", ")"));
            return Pattern.compile(anyName)
                    .matcher(template)
                    .replaceAll(name -> Matcher.quoteReplacement(values.get(names.indexOf(name.group(1)))));
        }

        private static DateTimeFormatter formatter(String pattern) {
            return DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        }

        private static ZoneId zone(String name) {
            try {
                return ZoneId.of(name);
            } catch (DateTimeException e) {
                throw new IllegalArgumentException(e);
            }
        }
    }
}
