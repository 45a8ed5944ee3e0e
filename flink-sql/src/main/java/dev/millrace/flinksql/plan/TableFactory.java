package dev.millrace.flinksql.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.module.Module;

/** Answers the planner for every table. As a module's factory it comes before any that is on the class path. */
record TableFactory(Tables tables) implements Module, DynamicTableSourceFactory, DynamicTableSinkFactory {
    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return PlannedSource.of(
                connect(context),
                !context.getCatalogTable()
                        .getResolvedSchema()
                        .getWatermarkSpecs()
                        .isEmpty());
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        Connected connected = connect(context);
        return new PlannedSink(connected, connected.connector().sink(connected.table()), List.of());
    }

    private Connected connect(Context context) {
        ObjectIdentifier name = context.getObjectIdentifier();
        return tables.connect(
                FlinkPlanner.declare(name.getDatabaseName() + "." + name.getObjectName(), context.getCatalogTable()));
    }

    @Override
    public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
        return Optional.of(this);
    }

    @Override
    public Optional<DynamicTableSinkFactory> getTableSinkFactory() {
        return Optional.of(this);
    }

    @Override
    public String factoryIdentifier() {
        return "millrace";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }
}
