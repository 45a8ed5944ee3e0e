package dev.millrace.engine.job;

import dev.millrace.catalog.StoredJob;
import dev.millrace.core.language.Dialect;
import dev.millrace.engine.query.FlinkQueries;
import dev.millrace.engine.query.PlannedInsert;
import dev.millrace.engine.query.QueryPlanner;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.flinksql.plan.FlinkPlan;
import dev.millrace.planner.physical.JobPlan;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An INSERT that is to run as a job, with the plan that its session has just made of it, if there is one. */
public final class JobRequest {
    private final StoredJob.Statement statement;
    private final @Nullable Function<StoredData, Blueprint> planned;

    private JobRequest(StoredJob.Statement statement, @Nullable Function<StoredData, Blueprint> planned) {
        this.statement = statement;
        this.planned = planned;
    }

    public static JobRequest unplanned(StoredJob.Statement statement) {
        return new JobRequest(statement, null);
    }

    public static JobRequest of(StoredJob.Statement statement, FlinkPlan plan) {
        return new JobRequest(statement, data -> blueprint(statement, plan, data));
    }

    public static JobRequest of(StoredJob.Statement statement, PlannedInsert insert) {
        return new JobRequest(statement, data -> blueprint(statement, insert, data));
    }

    public StoredJob.Statement statement() {
        return statement;
    }

    /**
     * Where it has to be planned, that is from the definitions that it keeps, whatever the catalog holds now.
     *
     * @param zone that of the statement's settings, if it came with a plan
     */
    Blueprint blueprint(StoredData data, ZoneId zone) {
        StoredData own = data.using(data.code().library().ofJob(statement.classes()));
        // A session's plan holds users' classes as the session loads them, and a job has a loader of its own.
        if (planned != null && statement.classes().isEmpty()) {
            return planned.apply(own);
        }
        return statement.dialect() == Dialect.FLINK
                ? blueprint(statement, FlinkQueries.replan(statement, zone, own), own)
                : blueprint(statement, QueryPlanner.replan(statement, zone, own), own);
    }

    private static Blueprint blueprint(StoredJob.Statement statement, FlinkPlan plan, StoredData data) {
        return new FlinkBlueprint(plan, data, new Settings(statement.settings()));
    }

    private static Blueprint blueprint(StoredJob.Statement statement, PlannedInsert insert, StoredData data) {
        return new SlipstreamBlueprint(
                JobPlan.of(insert.query().plan(), insert.target()),
                insert.query().functions(),
                statement.definitions(),
                insert.target(),
                data,
                new Settings(statement.settings()));
    }
}
