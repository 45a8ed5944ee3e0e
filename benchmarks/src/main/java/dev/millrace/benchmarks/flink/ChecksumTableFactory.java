package dev.millrace.benchmarks.flink;

import dev.millrace.benchmarks.trial.Checksum;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;

/** Gives Flink SQL the connector {@code checksum}: a table that keeps only the checksum of its rows. */
public final class ChecksumTableFactory implements DynamicTableSinkFactory {
    @Override
    public String factoryIdentifier() {
        return "checksum";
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
        return new ChecksumTable(
                context.getPhysicalRowDataType().getLogicalType().getChildren(),
                Checksum.countColumn(context.getCatalogTable().getOptions()));
    }

    private record ChecksumTable(List<LogicalType> types, int countColumn) implements DynamicTableSink {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return requested.containsOnly(RowKind.INSERT) ? requested : ChangelogMode.all();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            LogicalType[] columns = types.toArray(LogicalType[]::new);
            int counts = countColumn;
            return SinkV2Provider.of(writerContext -> new ChecksumSinkWriter(columns, counts));
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "checksum";
        }
    }
}
