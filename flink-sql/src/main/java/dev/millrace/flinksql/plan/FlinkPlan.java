package dev.millrace.flinksql.plan;

import dev.millrace.core.connect.Target;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.source.SourceSpec;
import dev.millrace.operator.source.StreamAccess;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.planner.physical.CollectedResults;
import dev.millrace.planner.physical.JobAssembly;
import dev.millrace.planner.physical.JobContext;
import dev.millrace.planner.physical.JobLayout;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A statement in Flink's dialect, ready to be made into a job. */
public final class FlinkPlan {
    private final Lowering lowering;
    private final List<String> names;

    FlinkPlan(Lowering lowering, List<String> names) {
        this.lowering = lowering;
        this.names = names;
    }

    /** Those of a SELECT, without the column of kinds. */
    public List<Column> columns() {
        List<DataType> types = lowering.sinks.returned().types();
        return IntStream.range(0, names.size())
                .mapToObj(column -> new Column(names.get(column), types.get(column)))
                .toList();
    }

    /** Whether a SELECT's batches have kinds. */
    public boolean isUpdating() {
        return lowering.sinks.returned().isUpdating();
    }

    /** After how many rows the caller is to end a SELECT. */
    public OptionalLong rowLimit() {
        return lowering.sinks.returned().rowLimit();
    }

    /** Whether all that it scans ends by itself. */
    public boolean ends() {
        return readings().stream().allMatch(Reading::ends);
    }

    public boolean holdsState() {
        return Receiver.holdState(lowering.stages.receivers());
    }

    /** The plan for a job that began with so many streams. Earlier releases read a table once for each use. */
    public FlinkPlan withStreams(int count) {
        return newest(candidate -> candidate.scans.readings().size() == count);
    }

    /** The plan that fits a checkpoint whose operators have these uids: the newest that has all its guests. */
    public FlinkPlan resuming(List<String> uids) {
        return newest(candidate -> candidate.guests.include(uids));
    }

    private FlinkPlan newest(Predicate<Lowering> fits) {
        return Stream.of(Repertoire.values())
                .filter(lowering.repertoire::includes)
                .sorted(Comparator.reverseOrder())
                .map(lowering::with)
                .filter(fits)
                .findFirst()
                .map(fitting -> new FlinkPlan(fitting, names))
                .orElse(this);
    }

    /** The operators that would run, a line for each, each after those that feed it. */
    public List<String> explain() {
        return lowering.stages.descriptions();
    }

    /** The streams of its source, in the order by which checkpoints know them. */
    public List<Reading> readings() {
        return lowering.scans.readings();
    }

    public List<Writing> writings() {
        return List.copyOf(lowering.sinks.writings());
    }

    /** Fails if a table that it looks rows up in cannot be asked. It may connect. */
    public void verifyLookups() {
        lowering.lookups.tables().forEach(table -> table.lookup().verify());
    }

    /** One for each of its {@link #writings}. */
    public List<Target> targets() {
        return IntStream.range(0, writings().size())
                .mapToObj(position -> LaterOutput.of(writings().get(position).target(), position))
                .toList();
    }

    /** Every table that it writes, scans or looks up. One may be there several times. */
    public List<Connected> tables() {
        return Stream.of(
                        writings().stream().map(Writing::table),
                        readings().stream().flatMap(reading -> Stream.ofNullable(reading.table())),
                        lowering.lookups.connected().stream())
                .flatMap(tables -> tables)
                .toList();
    }

    /**
     * Adds a job that can be resumed from its checkpoints.
     *
     * @param streams for each of its {@link #readings}
     * @return the names under which its writers acknowledge a manual clock's probes
     */
    public List<String> writeTo(
            StreamExecutionEnvironment environment,
            JobContext context,
            List<StreamAccess> streams,
            UnaryOperator<Target> asJob) {
        List<Target> targets = targets();
        List<JobAssembly.Output> outputs = IntStream.range(0, targets.size())
                .mapToObj(position -> writings().get(position).toOutput(asJob.apply(targets.get(position))))
                .toList();
        return new JobAssembly(environment, context, layout(context, streams), true).writeTo(outputs);
    }

    /** Adds a job whose results come to the caller. */
    public CollectedResults collect(
            StreamExecutionEnvironment environment, JobContext context, List<StreamAccess> streams) {
        return new JobAssembly(environment, context, layout(context, streams), false).collect();
    }

    private JobLayout layout(JobContext context, List<StreamAccess> streams) {
        Scans scans = lowering.scans;
        return new JobLayout(
                IntStream.range(0, streams.size())
                        .mapToObj(position -> scans.toSource(position, streams.get(position), context.evaluation()))
                        .toList(),
                scans.flows(),
                SourceSpec.TimeKind.of(scans.hasEventTime(), !scans.windows().isEmpty(), context.bounded()),
                scans.windows(),
                lowering.stages.receivers(),
                lowering.guests.wirings(),
                new JoinedTables(List.of(), List.copyOf(lowering.lookups.tables())),
                true);
    }
}
