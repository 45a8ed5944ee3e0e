package dev.millrace.flinksql.plan;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.core.time.JobClock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.AggregatePhaseStrategy;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.operations.CollectModifyOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRank;
import org.apache.flink.table.planner.plan.utils.RankUtil;
import org.apache.flink.table.types.logical.RowType;
import scala.collection.JavaConverters;

/** The way into Flink's planner. */
public final class FlinkPlanner {
    private FlinkPlanner() {}

    /** A streaming environment whose tables are all served by Millrace's connectors. */
    public static TableEnvironmentImpl environment(Configuration settings, Tables tables, ClassLoader loader) {
        // These only tune Flink's operators, and would put nodes in the plan that ours have no use for.
        Configuration configuration = new Configuration(settings)
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED, false)
                .set(ExecutionConfigOptions.TABLE_EXEC_ASYNC_STATE_ENABLED, false)
                .set(OptimizerConfigOptions.TABLE_OPTIMIZER_AGG_PHASE_STRATEGY, AggregatePhaseStrategy.ONE_PHASE)
                .set(OptimizerConfigOptions.TABLE_OPTIMIZER_MULTI_JOIN_ENABLED, false);
        TableEnvironmentImpl environment = TableEnvironmentImpl.create(EnvironmentSettings.newInstance()
                .withConfiguration(configuration)
                .withClassLoader(loader)
                .inStreamingMode()
                .build());
        environment.loadModule("millrace", new TableFactory(tables));
        return environment;
    }

    /** With placeholders for the settings, the zone and the clock. */
    public static DeclaredTable declare(String name, ResolvedCatalogTable table) {
        ResolvedSchema schema = table.getResolvedSchema();
        RowType columns = (RowType) schema.toPhysicalRowDataType().getLogicalType();
        List<String> key =
                schema.getPrimaryKey().map(primary -> primary.getColumns()).orElse(List.of());
        return new DeclaredTable(
                name,
                columns,
                key.stream().map(columns::getFieldIndex).toList(),
                table.getPartitionKeys().stream().map(columns::getFieldIndex).toList(),
                table.getOptions(),
                Map.of(),
                ZoneOffset.UTC,
                JobClock.MACHINE);
    }

    public static FlinkPlan query(TableEnvironmentImpl environment, QueryOperation query) {
        return plan(
                environment,
                List.of(new CollectModifyOperation(query)),
                query.getResolvedSchema().getColumnNames());
    }

    public static FlinkPlan inserts(TableEnvironmentImpl environment, List<ModifyOperation> inserts) {
        return plan(environment, inserts, List.of());
    }

    private static FlinkPlan plan(
            TableEnvironmentImpl environment, List<ModifyOperation> operations, List<String> names) {
        PlannerBase planner = (PlannerBase) environment.getPlanner();
        planner.beforeTranslation();
        List<RelNode> sinks = optimize(planner, operations);
        if (Rels.topDown(sinks).stream().anyMatch(Dimensions::padsItsOwnScan)) {
            planner.getTableConfig().set(OptimizerConfigOptions.TABLE_OPTIMIZER_REUSE_SOURCE_ENABLED, false);
            sinks = optimize(planner, operations);
        }
        if (Rels.topDown(sinks).stream().anyMatch(FlinkPlanner::hidesUpdates)) {
            sinks = optimizeWithEveryFirstRowUpdating(planner, operations);
        }
        return new FlinkPlan(new Lowering(planner, sinks, Repertoire.LATEST), names);
    }

    private static List<RelNode> optimize(PlannerBase planner, List<ModifyOperation> operations) {
        List<RelNode> logical = operations.stream()
                .map(planner::translateToRel)
                .map(LongLists::lookedUp)
                .toList();
        return JavaConverters.seqAsJavaList(
                planner.optimize(JavaConverters.asScalaBuffer(logical).toSeq()));
    }

    /**
     * Flink 2.2 takes the first row by any ascending order for one that never changes, as the first by time is. Its
     * operator then sends each better row without withdrawing the one before.
     */
    private static boolean hidesUpdates(RelNode rel) {
        return rel instanceof StreamPhysicalRank rank
                && !Rels.changes(rank).hasKinds()
                && !RankUtil.canConvertToDeduplicate(rank);
    }

    /** The optimizer makes no such claim under mini-batch. That is off again before any operator is made. */
    private static List<RelNode> optimizeWithEveryFirstRowUpdating(
            PlannerBase planner, List<ModifyOperation> operations) {
        TableConfig config = planner.getTableConfig()
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ALLOW_LATENCY, Duration.ofSeconds(1))
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_SIZE, 1L)
                .set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED, true);
        try {
            return optimize(planner, operations);
        } finally {
            config.set(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED, false);
        }
    }
}
