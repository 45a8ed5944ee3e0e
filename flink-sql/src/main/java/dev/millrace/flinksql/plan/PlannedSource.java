package dev.millrace.flinksql.plan;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.operator.table.LookupTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** A table's source as the planner sees it. It notes what the planner asks for, and Flink never runs it. */
class PlannedSource
        implements ScanTableSource, SupportsProjectionPushDown, SupportsReadingMetadata, SupportsLimitPushDown {
    final Connected connected;
    final TableSource source;
    private final boolean hasWatermark;
    private List<Integer> columns;
    private List<String> metadata = List.of();
    private OptionalLong limit = OptionalLong.empty();

    private PlannedSource(Connected connected, TableSource source, boolean hasWatermark) {
        this.connected = connected;
        this.source = source;
        this.hasWatermark = hasWatermark;
        columns = IntStream.range(0, connected.table().columns().getFieldCount())
                .boxed()
                .toList();
    }

    static PlannedSource of(Connected connected, boolean hasWatermark) {
        TableSource source = connected.connector().source(connected.table());
        boolean findsRows = connected.table().columns().getFieldCount() > 0
                && source.lookup(List.of(0), List.of(0)).isPresent();
        return findsRows
                ? new WithLookups(connected, source, hasWatermark)
                : new PlannedSource(connected, source, hasWatermark);
    }

    /** {@code used} begins with the types of the columns that the planner asked for, as {@link UsedFields} has them. */
    TableSource.Scan scan(List<LogicalType> used) {
        Map<String, LogicalType> types = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            RowType.RowField column = connected.table().columns().getFields().get(columns.get(index));
            if (column.getType() instanceof RowType) {
                types.put(column.getName(), used.get(index));
            }
        }
        return source.narrowed(types).scan(columns, metadata, limit);
    }

    /** {@code keys} are positions among the columns that the planner asked for. */
    LookupTable lookup(List<Integer> keys) {
        return source.lookup(keys.stream().map(columns::get).toList(), columns).orElseThrow();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return switch (source.changes()) {
            case APPEND -> ChangelogMode.insertOnly();
            case RETRACT -> ChangelogMode.all();
            // Flink's planner takes the deletes above a watermark for whole rows whatever it is told, and crashes if
            // a computed column lies between the watermark and deletes that have only keys.
            case UPSERT -> ChangelogMode.upsert(!hasWatermark);
        };
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return source::ends;
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] paths, DataType produced) {
        columns = Arrays.stream(paths).map(path -> columns.get(path[0])).toList();
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        return Rels.dataTypes(source.metadata());
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType produced) {
        metadata = List.copyOf(keys);
    }

    @Override
    public void applyLimit(long rows) {
        limit = OptionalLong.of(rows);
    }

    @Override
    public DynamicTableSource copy() {
        PlannedSource copy = this instanceof WithLookups
                ? new WithLookups(connected, source, hasWatermark)
                : new PlannedSource(connected, source, hasWatermark);
        copy.columns = columns;
        copy.metadata = metadata;
        copy.limit = limit;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return connected.table().name();
    }

    private static final class WithLookups extends PlannedSource implements LookupTableSource {
        WithLookups(Connected connected, TableSource source, boolean hasWatermark) {
            super(connected, source, hasWatermark);
        }

        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            return (LookupFunctionProvider) () -> {
                throw new IllegalStateException("lookups do not run on Flink's operators");
            };
        }
    }
}
