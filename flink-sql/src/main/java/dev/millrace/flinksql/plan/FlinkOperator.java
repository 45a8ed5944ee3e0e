package dev.millrace.flinksql.plan;

import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.ParcelType;
import dev.millrace.operator.flow.Guest;
import dev.millrace.operator.flow.Relay;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.task.FlowOperator;
import dev.millrace.operator.task.RelayOperator;
import dev.millrace.planner.physical.GuestWiring;
import dev.millrace.planner.physical.JobContext;
import dev.millrace.rowdata.task.GuestEntry;
import dev.millrace.rowdata.task.GuestExit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecEdge;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.physical.FlinkPhysicalRel;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalExchange;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/**
 * Has Flink translate one node, with the exchanges below it, and wires the result between batches.
 *
 * @param lagsMillis for each input, how far its watermark trails the job's
 */
record FlinkOperator(PlannerBase planner, RelNode rel, List<Long> lagsMillis, boolean yieldsKinds)
        implements GuestWiring {
    /** These records are single rows, so unlike batches they wait for each other. */
    private static final long BUFFER_TIMEOUT_MILLIS = 5;

    private static final Pattern STEP_UID = Pattern.compile("((\\w+) \\d+) step \\d+");

    /** The role of each guest whose operators are among these. */
    static List<String> rolesIn(List<String> uids) {
        Map<String, String> byGuest = new HashMap<>();
        uids.stream()
                .map(STEP_UID::matcher)
                .filter(Matcher::matches)
                .forEach(step -> byGuest.put(step.group(1), step.group(2)));
        return List.copyOf(byGuest.values());
    }

    /** Flink refuses some nodes only when it translates them, so this does that once on trial. */
    static FlinkOperator of(PlannerBase planner, RelNode rel, List<Long> lagsMillis, boolean yieldsKinds) {
        FlinkOperator operator = new FlinkOperator(planner, rel, lagsMillis, yieldsKinds);
        operator.translate(rel.getInputs().stream()
                .<Transformation<RowData>>map(input -> new Nothing(Rels.rowType(input)))
                .toList());
        return operator;
    }

    @Override
    public SingleOutputStreamOperator<Parcel> add(
            Guest guest, String uid, List<Entry> entries, JoinedTables tables, JobContext context) {
        List<Transformation<RowData>> inputs = new ArrayList<>();
        for (int input = 0; input < entries.size(); input++) {
            RowType type = Rels.rowType(rel.getInput(input));
            GuestEntry entry =
                    new GuestEntry(input, type.getChildren(), entries.get(input).senders(), lagsMillis.get(input));
            inputs.add(entries.get(input)
                    .parcels()
                    .transform("Rows for " + guest.role(), InternalTypeInfo.of(type), entry)
                    .uid(uid + " entry " + input)
                    .setBufferTimeout(BUFFER_TIMEOUT_MILLIS)
                    .getTransformation());
        }
        Transformation<RowData> last = translate(inputs);
        identify(last, inputs, uid, Rels.identitySet());
        DataStream<RowData> rows = new DataStream<>(entries.get(0).parcels().getExecutionEnvironment(), last);
        FlowOperator flow =
                new RelayOperator(new Relay(guest.id(), guest.role(), guest.flow()), 1, tables, context.evaluation());
        flow.reportProblemsOf(context.job());
        // One subtask's changes must stay in order, so they all go to one of ours.
        return (last.getParallelism() == 1 ? rows.global() : rows)
                .transform(
                        "Batches of " + guest.role(),
                        ParcelType.INSTANCE,
                        new GuestExit(entries.size(), Rels.types(rel), yieldsKinds))
                .uid(uid + " exit")
                .transform("After " + guest.role(), ParcelType.INSTANCE, flow)
                .uid(uid + " flow");
    }

    @SuppressWarnings("unchecked")
    private Transformation<RowData> translate(List<Transformation<RowData>> inputs) {
        List<ExecNode<?>> feeding = new ArrayList<>();
        for (int input = 0; input < inputs.size(); input++) {
            ExecNode<?> given = new Given(inputs.get(input), Rels.rowType(rel.getInput(input)));
            feeding.add(
                    rel.getInput(input) instanceof StreamPhysicalExchange exchange
                            ? node(exchange, List.of(given))
                            : given);
        }
        return (Transformation<RowData>) node(rel, feeding).translateToPlan(planner);
    }

    private static ExecNode<?> node(RelNode rel, List<ExecNode<?>> inputs) {
        ExecNode<?> node = ((FlinkPhysicalRel) rel).translateToExecNode(false);
        node.setInputEdges(inputs.stream()
                .map(input -> ExecEdge.builder().source(input).target(node).build())
                .toList());
        return node;
    }

    /** Flink's own uids come from a counter that every statement moves. */
    private static void identify(
            Transformation<?> step, List<Transformation<RowData>> inputs, String uid, Set<Transformation<?>> seen) {
        if (!inputs.contains(step) && seen.add(step)) {
            if (step instanceof PhysicalTransformation) {
                step.setUid(uid + " step " + seen.size());
                step.setBufferTimeout(BUFFER_TIMEOUT_MILLIS);
            }
            step.getInputs().forEach(input -> identify(input, inputs, uid, seen));
        }
    }

    /** A leaf of Flink's plan that stands for rows which are already there. */
    private static final class Given extends ExecNodeBase<RowData> {
        private final Transformation<RowData> rows;

        Given(Transformation<RowData> rows, RowType type) {
            super(
                    ExecNodeContext.newNodeId(),
                    new ExecNodeContext("given_1"),
                    new Configuration(),
                    List.of(),
                    type,
                    "Given");
            this.rows = rows;
            setInputEdges(List.of());
        }

        @Override
        protected Transformation<RowData> translateToPlanInternal(PlannerBase planner, ExecNodeConfig config) {
            return rows;
        }
    }

    /** An input for the trial. */
    private static final class Nothing extends Transformation<RowData> {
        Nothing(RowType type) {
            super("Nothing", InternalTypeInfo.of(type), 1);
        }

        @Override
        protected List<Transformation<?>> getTransitivePredecessorsInternal() {
            return List.of(this);
        }

        @Override
        public List<Transformation<?>> getInputs() {
            return List.of();
        }
    }
}
