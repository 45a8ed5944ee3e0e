package dev.millrace.connector.kafka;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.FlinkConnector;
import dev.millrace.connector.flink.TableSink;
import dev.millrace.connector.flink.TableSource;
import dev.millrace.flinkformat.FlinkFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Serves Flink SQL's {@code kafka} and {@code upsert-kafka} tables. */
public abstract sealed class KafkaTables implements FlinkConnector {
    private final boolean upsert;

    private KafkaTables(boolean upsert) {
        this.upsert = upsert;
    }

    /** A message is a row, or some changes if its format says so. */
    public static final class Plain extends KafkaTables {
        public Plain() {
            super(false);
        }
    }

    /** A message replaces the row with its key, and a tombstone deletes that row. */
    public static final class Upsert extends KafkaTables {
        public Upsert() {
            super(true);
        }
    }

    @Override
    public String identifier() {
        return upsert ? "upsert-kafka" : "kafka";
    }

    @Override
    public void check(DeclaredTable table, Consumer<String> notices) {
        new TableOptions(table, upsert).check(notices);
    }

    @Override
    public List<String> hosts(DeclaredTable table) {
        return new TableOptions(table, upsert).clients().endpoint().hosts();
    }

    @Override
    public Map<String, String> identity(DeclaredTable table) {
        Map<String, String> identity = new TreeMap<>(table.options());
        identity.keySet().retainAll(List.of(TableOptions.TOPIC, TableOptions.PATTERN, TableOptions.BROKERS));
        return identity;
    }

    @Override
    public List<String> taskLibraries(DeclaredTable table) {
        return Stream.concat(Stream.of("dev.millrace.connector.kafka.KafkaFeed"), FlinkFormat.LIBRARIES.stream())
                .toList();
    }

    @Override
    public TableSource source(DeclaredTable table) {
        return new KafkaSource(new TableOptions(table, upsert));
    }

    @Override
    public TableSink sink(DeclaredTable table) {
        return new KafkaSink(new TableOptions(table, upsert));
    }
}
