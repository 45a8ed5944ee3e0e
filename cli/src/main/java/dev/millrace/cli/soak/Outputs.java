package dev.millrace.cli.soak;

import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;

/** Reads the jobs' targets as another program would, with the libraries of ORC, SQLite and Kafka alone. */
record Outputs(Site site, String brokers) {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    List<String> rows(SoakJob job) {
        try {
            return switch (job.target()) {
                case TEXT, PARTITIONED_TEXT, FLINK_FILESYSTEM -> files(site.directoryOf(job), Outputs::text);
                case ORC, PARTITIONED_ORC -> files(site.directoryOf(job), Outputs::orc);
                case KEYED -> keyed(site.directoryOf(job).resolve("rows.db"));
                case KAFKA_AT_LEAST_ONCE, KAFKA_EXACTLY_ONCE -> committed(job.table());
            };
        } catch (IOException | SQLException e) {
            throw new MillraceException(null, "cannot read the rows of " + job.table() + ": " + e, null, e);
        }
    }

    private interface FileFormat {
        List<String> read(Path file) throws IOException;
    }

    /** As in Hive, hidden names are skipped, and a directory {@code name=value} adds a column. */
    private static List<String> files(Path directory, FileFormat format) throws IOException {
        List<String> rows = new ArrayList<>();
        for (Path entry :
                Site.children(directory).filter(entry -> !Site.isHidden(entry)).toList()) {
            if (Files.isDirectory(entry)) {
                String name = entry.getFileName().toString();
                files(entry, format).forEach(row -> rows.add(Input.row(row, name.substring(name.indexOf('=') + 1))));
            } else {
                rows.addAll(format.read(entry));
            }
        }
        return rows;
    }

    private static List<String> text(Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> line.replace('\001', ','))
                .toList();
    }

    private static List<String> orc(Path file) throws IOException {
        List<String> rows = new ArrayList<>();
        Configuration configuration = new Configuration(false);
        try (RawLocalFileSystem disk = new RawLocalFileSystem()) {
            disk.initialize(URI.create("file:///"), configuration);
            try (Reader reader = OrcFile.createReader(
                            new org.apache.hadoop.fs.Path(file.toUri()),
                            OrcFile.readerOptions(configuration).filesystem(disk));
                    RecordReader records = reader.rows()) {
                VectorizedRowBatch batch = reader.getSchema().createRowBatch();
                while (records.nextBatch(batch)) {
                    IntStream.range(0, batch.size)
                            .forEach(row -> rows.add(Input.row(Stream.of(batch.cols)
                                    .map(column -> cell(column, row))
                                    .toArray())));
                }
            }
        }
        return rows;
    }

    private static String cell(ColumnVector column, int row) {
        StringBuilder quoted = new StringBuilder();
        column.stringifyValue(quoted, row);
        return quoted.toString().replace("\"", "");
    }

    private static List<String> keyed(Path file) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery("SELECT c0, c1, c2 FROM rows")) {
            while (results.next()) {
                rows.add(Input.row(results.getString(1), results.getString(2), results.getString(3)));
            }
        }
        return rows;
    }

    /** A transaction that was left open hides all that follows it, and so shows as lost rows. */
    private List<String> committed(String topic) throws IOException {
        List<String> rows = new ArrayList<>();
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", brokers, "isolation.level", "read_committed", "max.poll.records", "100000"),
                new StringDeserializer(),
                new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Instant deadline = Instant.now().plus(PATIENCE);
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                if (Instant.now().isAfter(deadline)) {
                    throw new IOException("the broker did not send them in time");
                }
                consumer.poll(POLL).forEach(message -> rows.add(message.value()));
            }
        }
        return rows;
    }
}
