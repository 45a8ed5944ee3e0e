package dev.millrace.connector.kafka;

import dev.millrace.connector.flink.TableSink;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.kafka.clients.admin.Admin;

/** A Kafka table that is written. */
final class KafkaSink implements TableSink {
    private final TableOptions options;
    private final MessageFormats formats;
    private final Subscription topics;

    KafkaSink(TableOptions options) {
        this.options = options;
        this.formats = MessageFormats.of(options);
        this.topics = options.topics();
    }

    @Override
    public Changes accepts() {
        return options.upsert() ? Changes.UPSERT : formats.value().format().changes();
    }

    @Override
    public Map<String, LogicalType> metadata() {
        Map<String, LogicalType> types = new LinkedHashMap<>();
        if (!topics.isSingle()) {
            types.put(Metadata.TOPIC.key, Metadata.TOPIC.type);
        }
        Stream.of(Metadata.HEADERS, Metadata.TIMESTAMP).forEach(each -> types.put(each.key, each.type.copy(true)));
        return types;
    }

    @Override
    public void verify() {
        Clients clients = options.clients().asProducer();
        topics.names().forEach(topic -> TopicSurvey.partitionCount(clients, topic));
        if (topics.names().isEmpty()) {
            try (Admin admin = clients.admin()) {
                clients.endpoint().call(() -> admin.describeCluster().nodes().get());
            }
        }
    }

    @Override
    public Target target(List<String> metadata, Changes changes) {
        int width = options.table().columns().getFieldCount();
        Map<RecordPart, Integer> metadataColumns = new EnumMap<>(RecordPart.class);
        metadata.forEach(key -> metadataColumns.put(Metadata.named(key).part, width + metadata.indexOf(key)));
        if (!topics.isSingle() && !metadataColumns.containsKey(RecordPart.TOPIC)) {
            throw options.problem(
                    "has several topics, so each row must name its own", "Add the column: `topic` STRING METADATA.");
        }
        List<Integer> kinds = changes.hasKinds() && !options.upsert() ? List.of(width + metadata.size()) : List.of();
        MessageFormats.Side key = formats.key();
        MessageLayout layout = new MessageLayout(
                part(formats.value(), kinds),
                key == null ? null : part(key, List.of()),
                metadataColumns,
                changes.hasKinds() && options.upsert());
        return new KafkaTarget(options.clients(), topics, layout, options.isFixed(), options.transactionPrefix());
    }

    private static MessageLayout.Part part(MessageFormats.Side side, List<Integer> kinds) {
        return new MessageLayout.Part(
                side.format().encoder(side.fields()),
                Stream.concat(side.columns().stream(), kinds.stream()).toList(),
                side.isRaw());
    }
}
