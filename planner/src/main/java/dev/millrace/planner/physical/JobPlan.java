package dev.millrace.planner.physical;

import dev.millrace.catalog.Definition;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Target;
import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.source.SourceSpec;
import dev.millrace.operator.source.StreamAccess;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.table.LookupTable;
import dev.millrace.operator.table.TableSnapshot;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.planner.logical.Plan;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A query on streams, ready to be made into a Flink job. */
public final class JobPlan {
    /** Gives access to the streams that a plan reads. */
    public interface Streams {
        StreamAccess access(Definition.Stream stream);

        /** A decoder of the given columns, as a connector makes it. */
        Decoder.Factory decoder(Definition.Stream stream, List<Integer> columns, Map<Integer, String> timePatterns);
    }

    /** Gives access to the tables that a plan joins. */
    public interface Tables {
        /** The rows of the relation at a position in {@link #snapshots}. */
        TableSnapshot snapshot(int position, Plan rows);

        /** Whether every subtask may hold the whole of a snapshot, where no hint says so. */
        boolean isSmall(TableSnapshot snapshot);

        LookupTable lookup(Plan.TableScan scan);
    }

    private final Plan plan;
    private final boolean hasEventTime;
    private final Overwriting overwriting;
    private final TableSteps tables = new TableSteps(rows -> true);
    private final Lowering outline;

    private JobPlan(Plan plan, Overwriting overwriting) {
        this.plan = plan;
        this.overwriting = overwriting;
        hasEventTime = hasEventTime(plan);
        outline = outline(tables);
    }

    /** Refuses a plan that cannot run, with a {@code MillraceException} that has no place. */
    public static JobPlan of(Plan plan) {
        return new JobPlan(plan, Overwriting.NONE);
    }

    /** The same for a plan whose rows are written to a target. */
    public static JobPlan of(Plan plan, Definition.Stored target) {
        boolean keyed = target instanceof Definition.Table table && table.hasKey();
        return new JobPlan(plan, keyed ? Overwriting.of(plan) : Overwriting.NONE);
    }

    /** The finite relations that it joins from snapshots, which must be written before it is made into a job. */
    public List<Plan> snapshots() {
        return List.copyOf(tables.snapshots());
    }

    /** Each stream that it reads, once. */
    public List<Definition.Stream> streams() {
        return sourceStreams().stream().distinct().toList();
    }

    /** The streams of its source, in the order by which checkpoints know them. One read on two times is there twice. */
    public List<Definition.Stream> sourceStreams() {
        return SharedScan.of(outline.origins()).stream().map(SharedScan::stream).toList();
    }

    public boolean holdsState() {
        return Receiver.holdState(outline.receivers());
    }

    /**
     * The operators that would run, a line for each, in the order in which rows meet them.
     *
     * @param isSmall whether one of {@link #snapshots} would be small enough for every subtask to hold
     */
    public List<String> explain(Predicate<Plan> isSmall) {
        List<String> lines = new ArrayList<>();
        for (SharedScan scan : SharedScan.of(outline.origins())) {
            String columns = scan.columns().stream()
                    .map(column -> scan.stream().columns().get(column).name())
                    .collect(Collectors.joining(", "));
            Plan.EventTime eventTime = scan.eventTime();
            String time = eventTime != null
                    ? "; event time from " + eventTime.name()
                    : outline.windows().isEmpty() ? "" : "; system time";
            lines.add("Source " + scan.stream().name() + " (decodes " + (columns.isEmpty() ? "no column" : columns)
                    + time + ")");
        }
        lines.addAll(outline(new TableSteps(isSmall)).descriptions());
        return lines;
    }

    /**
     * Adds a job that writes the results to a target, and can be resumed from its checkpoints.
     *
     * @return the names under which its writers acknowledge a manual clock's probes
     */
    public List<String> writeTo(
            StreamExecutionEnvironment environment,
            JobContext context,
            Streams streams,
            Tables joined,
            Target target,
            String targetName) {
        return assemble(environment, context, streams, joined, true)
                .writeTo(List.of(new JobAssembly.Output(target, targetName, plan.types())));
    }

    /** Adds a job whose results come to the caller once it is executed. Checkpoints must be off, or they delay rows. */
    public CollectedResults collect(
            StreamExecutionEnvironment environment, JobContext context, Streams streams, Tables joined) {
        return assemble(environment, context, streams, joined, false).collect();
    }

    private Lowering outline(TableSteps steps) {
        return new Lowering(
                plan, window -> WindowGrid.onEventTime(window, ZoneOffset.UTC), !hasEventTime, overwriting, steps);
    }

    private JobAssembly assemble(
            StreamExecutionEnvironment environment,
            JobContext context,
            Streams streams,
            Tables access,
            boolean resumable) {
        ZoneId zone = context.evaluation().zone();
        List<Plan> relations = snapshots();
        JoinedTables joined = new JoinedTables(
                IntStream.range(0, relations.size())
                        .mapToObj(position -> access.snapshot(position, relations.get(position)))
                        .toList(),
                tables.lookups().stream().map(access::lookup).toList());
        SourceSpec.TimeKind time =
                SourceSpec.TimeKind.of(hasEventTime, !outline.windows().isEmpty(), context.bounded());
        boolean systemTime = time == SourceSpec.TimeKind.SYSTEM;
        Lowering lowering = new Lowering(
                plan,
                window -> systemTime
                        ? WindowGrid.onSystemTime(window, context.firstStartMillis(), zone)
                        : WindowGrid.onEventTime(window, zone),
                systemTime,
                overwriting,
                new TableSteps(rows -> access.isSmall(joined.snapshots().get(relations.indexOf(rows)))));
        List<SharedScan> scans = SharedScan.of(lowering.origins());
        JobLayout layout = new JobLayout(
                scans.stream().map(scan -> scan.toSource(streams)).toList(),
                scans.stream().map(SharedScan::flow).toList(),
                time,
                lowering.windows(),
                lowering.receivers(),
                Map.of(),
                joined,
                false);
        return new JobAssembly(environment, context, layout, resumable);
    }

    private static boolean hasEventTime(Plan plan) {
        return plan instanceof Plan.StreamScan scan
                ? scan.eventTime() != null
                : plan.inputs().stream().anyMatch(JobPlan::hasEventTime);
    }
}
