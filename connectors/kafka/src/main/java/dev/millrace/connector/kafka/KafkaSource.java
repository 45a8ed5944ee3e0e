package dev.millrace.connector.kafka;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.flinkformat.FlinkFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** A Kafka table that is read. */
final class KafkaSource implements TableSource {
    /** What the keys of the value format's own metadata begin with. */
    private static final String VALUE = "value.";

    private final TableOptions options;
    private final MessageFormats formats;

    KafkaSource(TableOptions options) {
        this(options, MessageFormats.of(options));
    }

    private KafkaSource(TableOptions options, MessageFormats formats) {
        this.options = options;
        this.formats = formats;
    }

    @Override
    public TableSource narrowed(Map<String, LogicalType> types) {
        MessageFormats.Side value = formats.value();
        RowType fields = FlinkFormat.narrowed(value.fields(), types);
        return new KafkaSource(
                options,
                new MessageFormats(new MessageFormats.Side(value.format(), fields, value.columns()), formats.key()));
    }

    @Override
    public Changes changes() {
        return options.upsert() ? Changes.UPSERT : formats.value().format().changes();
    }

    @Override
    public boolean ends() {
        return options.end() != null;
    }

    @Override
    public Map<String, LogicalType> metadata() {
        Map<String, LogicalType> types = new LinkedHashMap<>();
        formats.value().format().metadata().forEach((key, type) -> types.put(VALUE + key, type));
        Stream.of(Metadata.values()).forEach(each -> types.put(each.key, each.type));
        return types;
    }

    @Override
    public Scan scan(List<Integer> columns, List<String> metadata, OptionalLong limit) {
        MessageFormats.Side value = formats.value();
        MessageFormats.Side key = formats.key();
        List<Integer> valueFields = new ArrayList<>();
        List<Integer> keyFields = new ArrayList<>();
        List<String> valueMetadata = new ArrayList<>();
        List<RecordPart> parts = new ArrayList<>();
        List<RecordDecoder.Origin> origins = new ArrayList<>();
        for (int column : columns) {
            int inValue = value.columns().indexOf(column);
            // Where both have a column, the value decides. The key is needed only for a tombstone.
            int inKey = key != null && (inValue < 0 || options.upsert())
                    ? key.columns().indexOf(column)
                    : -1;
            origins.add(new RecordDecoder.Origin(
                    inValue < 0 ? -1 : add(valueFields, inValue), inKey < 0 ? -1 : add(keyFields, inKey), -1));
        }
        for (String name : metadata) {
            origins.add(
                    name.startsWith(VALUE)
                            ? new RecordDecoder.Origin(
                                    valueFields.size() + add(valueMetadata, name.substring(VALUE.length())), -1, -1)
                            : new RecordDecoder.Origin(-1, -1, add(parts, Metadata.named(name).part)));
        }
        if (value.format().changes().hasKinds()) {
            origins.add(new RecordDecoder.Origin(valueFields.size() + valueMetadata.size(), -1, -1));
        }
        if (key != null) {
            parts.add(RecordPart.KEY);
        }
        if (options.upsert() || value.isRaw()) {
            parts.add(RecordPart.TOMBSTONE);
        }
        RecordDecoder.Plan plan = new RecordDecoder.Plan(
                value.format().decoder(value.fields(), valueFields, valueMetadata),
                key == null ? null : key.format().decoder(key.fields(), keyFields, List.of()),
                parts,
                origins,
                options.upsert());
        return new Scan() {
            @Override
            public Feed feed(String directory) {
                return KafkaSource.this.feed(directory, parts);
            }

            @Override
            public Decoder.Factory decoder() {
                return plan;
            }
        };
    }

    private Feed feed(String directory, List<RecordPart> parts) {
        Clients clients = options.clients();
        if (options.start() instanceof Boundary.Committed && !clients.hasGroup()) {
            throw options.problem(
                    "starts at its consumer group's offsets, but has no 'properties.group.id'",
                    "Set 'scan.startup.mode' to 'earliest-offset' or 'latest-offset', or name a group.");
        }
        return new KafkaFeed(clients, options.topics().keptIn(directory), options.start(), options.end(), parts);
    }

    /** Returns its position. */
    private static <T> int add(List<T> list, T item) {
        list.add(item);
        return list.size() - 1;
    }
}
