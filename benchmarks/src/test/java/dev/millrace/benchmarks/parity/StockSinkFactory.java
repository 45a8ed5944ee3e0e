package dev.millrace.benchmarks.parity;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/** Gives stock Flink the connector that writes a {@link FinalTable}. */
public final class StockSinkFactory implements DynamicTableSinkFactory {
    static final String CONNECTOR = "final-table";

    @Override
    public String factoryIdentifier() {
        return CONNECTOR;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Table(context.getObjectIdentifier().getObjectName(), (RowType)
                context.getPhysicalRowDataType().getLogicalType());
    }

    private record Table(String name, RowType type) implements DynamicTableSink, Serializable {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return requested.containsOnly(RowKind.INSERT) ? requested : ChangelogMode.all();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(unused -> new SinkTask(FinalTable.named(name).new Writer(type, 0, List.of())));
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return name;
        }
    }

    private record SinkTask(FinalTable.Writer table) implements SinkWriter<RowData> {
        @Override
        public void write(RowData row, SinkWriter.Context context) {
            table.write(row);
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
