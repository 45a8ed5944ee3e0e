package dev.millrace.engine.job;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.time.ManualClock;
import dev.millrace.engine.cluster.FlinkCluster;
import dev.millrace.engine.cluster.FlinkJob;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.concurrent.Cancellation;
import dev.millrace.engine.home.FileTrees;
import dev.millrace.engine.query.QueryPlanner;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.planner.bind.BoundQuery;
import dev.millrace.planner.physical.CollectedResults;
import dev.millrace.planner.physical.JobContext;
import dev.millrace.planner.physical.JobPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;

/**
 * Puts SELECTs on streams on Flink. Unlike a job, one is not in the catalog and is never resumed.
 *
 * @param queries holds the snapshots of the tables that each running SELECT joins
 */
record SelectLauncher(Path queries, StoredData data, JobClock clock, Placement placement, Cancellation shutdown) {
    private static final int WAITING_BATCHES = 16;

    SelectLauncher {
        FileTrees.delete(queries);
    }

    StreamingQuery select(
            BoundQuery query, UserCode code, Settings settings, boolean bounded, Consumer<String> notices) {
        List<Definition> scanned = QueryPlanner.scanned(query.plan());
        Blueprint blueprint = new SlipstreamBlueprint(
                JobPlan.of(query.plan()), query.functions(), scanned, null, data.using(code), settings);
        placement.check(scanned, settings, blueprint);
        return select(
                blueprint,
                new StreamingQuery.Shape(query.columns(), false, query.rowLimit(), bounded),
                settings,
                notices);
    }

    StreamingQuery select(FlinkPlan plan, UserCode code, Settings settings, boolean bounded, Consumer<String> notices) {
        Blueprint blueprint = new FlinkBlueprint(plan, data.using(code), settings);
        placement.check(List.of(), settings, blueprint);
        return select(
                blueprint,
                new StreamingQuery.Shape(plan.columns(), plan.isUpdating(), plan.rowLimit(), bounded || plan.ends()),
                settings,
                notices);
    }

    private StreamingQuery select(
            Blueprint blueprint, StreamingQuery.Shape shape, Settings settings, Consumer<String> notices) {
        JobID id = new JobID();
        Path directory = queries.resolve(id.toHexString());
        try {
            if (placement.address(settings) == null) {
                FileTrees.createPrivately(directory);
            }
            Snapshots.Tables tables = new Snapshots.Tables(directory.toString());
            Map<String, StoredJob.Input> inputs = shutdown.run(() -> Cancellation.ofStatement()
                    .run(() -> blueprint.survey(Positions.ofSelect(shape.bounded(), settings), tables)));
            FlinkCluster cluster = placement.cluster(settings, settings.parallelism(), notices);
            JobContext context = new JobContext(
                    id.toHexString(),
                    new EvaluationContext(settings.zone(), clock),
                    clock.epochMillis(),
                    shape.bounded(),
                    settings.parallelism(),
                    blueprint.futureTolerance(settings),
                    data.problems());
            JobEnvironment environment = new JobEnvironment(JobConfiguration.ofSelect(cluster, settings));
            Blueprint.Submission submission =
                    new Blueprint.Submission(environment, context, inputs, tables, id.toHexString());
            blueprint.takeSnapshots(submission);
            CollectedResults results = blueprint.collect(submission);
            FlinkJob flink = FlinkJob.submit(
                    cluster,
                    environment.graph("millrace SELECT", id, blueprint.data().code()),
                    blueprint.taskLibraries(),
                    "the query");
            environment.connectResults(flink);
            // Whoever moves a manual clock takes the rows only after it has waited for all of them.
            int waitingBatches = clock instanceof ManualClock ? Integer.MAX_VALUE : WAITING_BATCHES;
            StreamingQuery running =
                    new StreamingQuery(shape, flink, results, waitingBatches, environment.outline(), settings.zone());
            running.startFetching(() -> FileTrees.delete(directory));
            return running;
        } catch (RuntimeException e) {
            FileTrees.delete(directory);
            throw e;
        }
    }
}
