package dev.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.connect.Target;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.format.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Turns rows into messages by a layout, and takes their publisher through checkpoints. */
final class TopicWriter implements Target.Writer {
    /** More than Kafka's framing adds to a header's name and value. */
    private static final int HEADER_FRAMING_BYTES = 10;

    private final KafkaTarget target;
    private final Publisher publisher;
    private final int subtask;
    private final PartWriter value;
    private final @Nullable PartWriter key;

    TopicWriter(KafkaTarget target, Publisher publisher, int subtask) {
        MessageLayout.Part keyPart = target.layout().key();
        this.target = target;
        this.publisher = publisher;
        this.subtask = subtask;
        this.value = new PartWriter(target.layout().value());
        this.key = keyPart == null ? null : new PartWriter(keyPart);
    }

    @Override
    public void write(Batch rows, Findings findings) {
        value.load(rows);
        if (key != null) {
            key.load(rows);
        }
        long[] kinds = target.layout().tombstones() ? Changes.kinds(rows) : null;
        Vector topics = metadata(rows, RecordPart.TOPIC);
        Vector headers = metadata(rows, RecordPart.HEADERS);
        Vector timestamps = metadata(rows, RecordPart.TIMESTAMP);
        for (int row = 0; row < rows.size(); row++) {
            byte[] keyBytes = key == null ? null : key.encode(row, findings);
            byte[] valueBytes = kinds != null && Changes.withdraws(kinds[row]) ? null : value.encode(row, findings);
            if (findings.isRemoved(row)) {
                continue;
            }
            String topic = topics == null ? target.topics().names().get(0) : Objects.toString(topics.boxed(row), "");
            Long millis = timestamps == null || timestamps.isNull(row)
                    ? null
                    : Math.floorDiv(((LongVector) timestamps).values()[row], Times.MICROS_PER_MILLI);
            if (topics != null && !target.topics().includes(topic)) {
                findings.setAside(row, ProblemKind.UNWRITABLE, "'" + topic + "' is not one of the table's topics");
            } else if (millis != null && millis < 0) {
                findings.setAside(row, ProblemKind.UNWRITABLE, "a message's timestamp cannot be before 1970");
            } else {
                Integer partition = target.fixed() ? subtask % publisher.partitionCount(topic) : null;
                List<Header> named = headers == null ? List.of() : headers((Map<?, ?>) headers.boxed(row));
                send(new ProducerRecord<>(topic, partition, millis, keyBytes, valueBytes, named), named, row, findings);
            }
        }
    }

    /** The producer sends within milliseconds by itself. */
    @Override
    public boolean flushIfDue() {
        publisher.check();
        return false;
    }

    /** Only a test script asks for this, and it has no checkpoint to wait for. */
    @Override
    public void flush() {
        publisher.flush();
        publisher.delivery().commitNow();
    }

    @Override
    public byte[] snapshot(long checkpoint) throws IOException {
        publisher.flush();
        return PreparedTransaction.write(publisher.delivery().snapshot(checkpoint));
    }

    @Override
    public void checkpointCompleted(long checkpoint) {
        publisher.delivery().checkpointCompleted(checkpoint);
    }

    @Override
    public void finish() {
        publisher.flush();
    }

    @Override
    public void close() {
        publisher.close();
    }

    private void send(ProducerRecord<byte[], byte[]> message, List<Header> headers, int row, Findings findings) {
        int size = length(message.key()) + length(message.value());
        for (Header header : headers) {
            size += header.key().getBytes(UTF_8).length + header.value().length + HEADER_FRAMING_BYTES;
        }
        Optional<String> refusal = publisher.refusal(message.topic(), size);
        if (refusal.isPresent()) {
            findings.setAside(row, ProblemKind.UNWRITABLE, "the message " + refusal.get());
        } else {
            publisher.send(message);
        }
    }

    private @Nullable Vector metadata(Batch rows, RecordPart part) {
        Integer column = target.layout().metadata().get(part);
        return column == null ? null : rows.column(column);
    }

    /** As in Flink, an entry with a NULL on either side is left out. */
    private static List<Header> headers(@Nullable Map<?, ?> entries) {
        List<Header> headers = new ArrayList<>();
        if (entries != null) {
            entries.forEach((name, content) -> {
                if (name != null && content instanceof Text text) {
                    headers.add(new RecordHeader(name.toString(), text.toByteArray()));
                }
            });
        }
        return headers;
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    /** Encodes the keys or the values of one batch at a time. */
    private static final class PartWriter {
        private final MessageLayout.Part part;
        private final Encoder encoder;
        private final ByteBuilder bytes = new ByteBuilder();
        private Batch columns = new Batch(List.of(), 0);

        PartWriter(MessageLayout.Part part) {
            this.part = part;
            this.encoder = part.encoder().create();
        }

        void load(Batch rows) {
            columns = rows.select(part.columns());
        }

        /** Null also if the row is set aside. */
        byte @Nullable [] encode(int row, Findings findings) {
            bytes.clear();
            boolean absent = part.raw() && columns.column(0).isNull(row);
            return !absent && encoder.encode(columns, row, bytes, findings) ? bytes.toByteArray() : null;
        }
    }
}
