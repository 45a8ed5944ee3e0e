package dev.millrace.flinksql.plan;

import dev.millrace.connector.flink.TableSink;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.TransformationSinkProvider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;

/** A table's sink as the planner sees it. Where Flink has a step of its own to put before a sink, it hands the rows back. */
final class PlannedSink implements DynamicTableSink, SupportsWritingMetadata, SupportsPartitioning {
    final Connected connected;
    final TableSink sink;
    private List<String> metadata;

    PlannedSink(Connected connected, TableSink sink, List<String> metadata) {
        this.connected = connected;
        this.sink = sink;
        this.metadata = metadata;
    }

    Target target(Changes changes) {
        return sink.target(metadata, changes);
    }

    /** A table that only appends refuses updates later, with a better message than the planner's. */
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode offered) {
        return sink.accepts() == Changes.UPSERT && !offered.containsOnly(RowKind.INSERT)
                ? ChangelogMode.upsert(false)
                : offered;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        return (TransformationSinkProvider) TransformationSinkProvider.Context::getInputTransformation;
    }

    @Override
    public Map<String, DataType> listWritableMetadata() {
        return Rels.dataTypes(sink.metadata());
    }

    @Override
    public void applyWritableMetadata(List<String> keys, DataType consumed) {
        metadata = List.copyOf(keys);
    }

    /** The planner puts the values in the rows. */
    @Override
    public void applyStaticPartition(Map<String, String> partition) {}

    @Override
    public DynamicTableSink copy() {
        return new PlannedSink(connected, sink, metadata);
    }

    @Override
    public String asSummaryString() {
        return connected.table().name();
    }
}
