package dev.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives each partition of several topics one number for a job's whole life: its own, plus {@link #STRIDE} for each topic
 * before its topic. Named topics are in the order of their names. Those that match a pattern are in the order in which
 * they were found, and a survey stores each name, as {@code topics-1/INDEX}, before any reader hears of its number.
 */
final class TopicNumbers {
    /** A prime, so that topics of one partition are spread over any number of readers. */
    static final int STRIDE = 10_007;

    private final Subscription topics;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> indexes = new HashMap<>();

    TopicNumbers(Subscription topics) {
        this.topics = topics;
        topics.names().stream().sorted().forEach(this::add);
    }

    int number(TopicPartition partition) {
        if (topics.isSingle()) {
            return partition.partition();
        } else if (partition.partition() >= STRIDE) {
            throw new MillraceException(
                    "topic " + partition.topic() + " has more than " + STRIDE + " partitions",
                    "Read it through a table that names no other topic.");
        }
        if (!indexes.containsKey(partition.topic())) {
            load();
            if (!indexes.containsKey(partition.topic())) {
                store(partition.topic());
            }
        }
        return Math.multiplyExact(requireNonNull(indexes.get(partition.topic())), STRIDE) + partition.partition();
    }

    TopicPartition partition(int number) {
        if (topics.isSingle()) {
            return new TopicPartition(names.get(0), number);
        }
        if (number / STRIDE >= names.size()) {
            load();
        }
        if (number / STRIDE >= names.size()) {
            throw new MillraceException(
                    "the job's record of which topics it reads is missing from " + topics.directory(),
                    "Restore that directory, or start the job anew.");
        }
        return new TopicPartition(names.get(number / STRIDE), number % STRIDE);
    }

    private void load() {
        try {
            for (Path file = nextFile(); file.getFileSystem().exists(file); file = nextFile()) {
                try (InputStream input = file.getFileSystem().open(file)) {
                    add(new String(input.readAllBytes(), UTF_8));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void store(String name) {
        Path file = nextFile();
        Path draft = file.suffix(".draft");
        try {
            FileSystem files = file.getFileSystem();
            try (var output = files.create(draft, FileSystem.WriteMode.OVERWRITE)) {
                output.write(name.getBytes(UTF_8));
                output.sync();
            }
            if (!files.rename(draft, file)) {
                throw new IOException("cannot rename " + draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        add(name);
    }

    private Path nextFile() {
        return new Path(requireNonNull(topics.directory()), "topics-1/" + names.size());
    }

    private void add(String name) {
        indexes.put(name, names.size());
        names.add(name);
    }
}
