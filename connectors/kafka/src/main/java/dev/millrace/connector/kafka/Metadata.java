package dev.millrace.connector.kafka;

import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.LogicalType;

/** The METADATA keys of a Kafka table. */
enum Metadata {
    TOPIC("topic", RecordPart.TOPIC, DataTypes.STRING().notNull().getLogicalType()),
    PARTITION("partition", RecordPart.PARTITION, DataTypes.INT().notNull().getLogicalType()),
    HEADERS(
            "headers",
            RecordPart.HEADERS,
            DataTypes.MAP(DataTypes.STRING(), DataTypes.BYTES()).notNull().getLogicalType()),
    LEADER_EPOCH("leader-epoch", RecordPart.LEADER_EPOCH, DataTypes.INT().getLogicalType()),
    OFFSET("offset", RecordPart.OFFSET, DataTypes.BIGINT().notNull().getLogicalType()),
    TIMESTAMP(
            "timestamp",
            RecordPart.TIMESTAMP,
            DataTypes.TIMESTAMP_LTZ(3).notNull().getLogicalType()),
    TIMESTAMP_TYPE(
            "timestamp-type",
            RecordPart.TIMESTAMP_TYPE,
            DataTypes.STRING().notNull().getLogicalType());

    final String key;
    final RecordPart part;

    @SuppressWarnings("ImmutableEnumChecker")
    final LogicalType type;

    Metadata(String key, RecordPart part, LogicalType type) {
        this.key = key;
        this.part = part;
        this.type = type;
    }

    static Metadata named(String key) {
        return Stream.of(values())
                .filter(each -> each.key.equals(key))
                .findFirst()
                .orElseThrow();
    }
}
