package dev.millrace.flinksql.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.SequenceStage;
import dev.millrace.operator.source.SourceStream;
import dev.millrace.operator.source.StreamAccess;
import dev.millrace.operator.window.WindowGrid;
import dev.millrace.rowdata.BatchBuilder;
import dev.millrace.rowdata.task.ComputingDecoder;
import dev.millrace.rowdata.task.ConstantRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalDropUpdateBefore;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalTableSourceScan;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalValues;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWatermarkAssigner;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/**
 * Makes the streams of a job's source. It takes over a table's watermark, with the computed columns below it, where that
 * is the time less a constant. Uses of one scan that have the same time share a stream, so it is read and decoded once.
 */
final class Scans {
    /** A scan, perhaps under computed columns and a watermark. {@code timeColumn} is negative if there is none. */
    record Leaf(
            StreamPhysicalTableSourceScan scan,
            boolean dropsUpdateBefore,
            @Nullable Calculation computed,
            int timeColumn,
            Duration delay) {
        List<RexNode> outputs() {
            return computed != null
                    ? computed.outputs()
                    : List.copyOf(scan.getCluster().getRexBuilder().identityProjects(scan.getRowType()));
        }

        /** Over the scan's columns. */
        @Nullable
        RexNode time() {
            return timeColumn < 0 ? null : outputs().get(timeColumn);
        }
    }

    /** A node that the source gives, and where its rows go: into windows, and elsewhere. */
    private record Branch(RelNode rel, List<Flow> cut, List<Flow> uncut) {
        Flow flow(boolean givenTwice) {
            List<Flow> all = new ArrayList<>();
            cut.forEach(flow -> all.add(givenTwice ? new Flow.Pick(false, flow) : flow));
            uncut.forEach(flow -> all.add(givenTwice ? new Flow.Pick(true, flow) : flow));
            return new Flow.Fork(all);
        }
    }

    /** What the uses of a stream have in common. */
    private sealed interface Sharing {}

    /** Any uses of a scan that have this time. */
    private record SameTime(RelNode scan, @Nullable RexNode time, Duration delay) implements Sharing {}

    /** Only the uses of one node that have a window, or only those that have none. */
    private record SameNode(RelNode rel, boolean windowed) implements Sharing {}

    /** A stream whose uses are still being gathered. */
    private static final class Uses {
        private final RelNode rows;
        private final List<Branch> branches = new ArrayList<>();
        private final List<WindowGrid> windows = new ArrayList<>();
        private boolean inOrder;

        Uses(RelNode rows) {
            this.rows = rows;
        }

        boolean givesRowsTwice() {
            return branches.stream().anyMatch(branch -> !branch.cut.isEmpty())
                    && branches.stream().anyMatch(branch -> !branch.uncut.isEmpty());
        }
    }

    private record Stream(
            Reading reading,
            int scannedColumns,
            @Nullable BatchFunction computed,
            @Nullable Expr time,
            String timeName,
            Flow flow) {}

    private final Lowering lowering;
    private final Dimensions dimensions;
    private final UsedFields usedFields;

    /** In the order by which checkpoints know their streams. */
    private final List<Uses> uses = new ArrayList<>();

    private final Map<Sharing, Uses> shared = new HashMap<>();
    private final IdentityHashMap<Uses, Stream> streams = new IdentityHashMap<>();

    /** The nodes below a sequence, and whether that runs on processing time. */
    private final IdentityHashMap<RelNode, Boolean> sequenced = new IdentityHashMap<>();

    Scans(Lowering lowering, Dimensions dimensions, UsedFields usedFields) {
        this.lowering = lowering;
        this.dimensions = dimensions;
        this.usedFields = usedFields;
    }

    static Optional<Leaf> leaf(RelNode rel) {
        if (rel instanceof StreamPhysicalTableSourceScan scan) {
            return Optional.of(new Leaf(scan, false, null, -1, Duration.ZERO));
        }
        if (!(rel instanceof StreamPhysicalWatermarkAssigner assigner)) {
            return Optional.empty();
        }
        RelNode below = assigner.getInput();
        Calculation computed = Lowering.calculation(below)
                .filter(found -> found.condition() == null)
                .orElse(null);
        below = computed == null ? below : below.getInput(0);
        boolean drops = below instanceof StreamPhysicalDropUpdateBefore;
        int time = assigner.rowtimeFieldIndex();
        return (drops ? below.getInput(0) : below) instanceof StreamPhysicalTableSourceScan scan
                ? delay(assigner.watermarkExpr(), time).map(delay -> new Leaf(scan, drops, computed, time, delay))
                : Optional.empty();
    }

    static PlannedSource sourceOf(StreamPhysicalTableSourceScan scan) {
        return (PlannedSource) scan.tableSource();
    }

    /** Notes that a sequence takes the rows of a node, which is not lowered yet and has the time of the source. */
    void takeInOrder(RelNode rel, boolean proctime) {
        Rels.topDown(List.of(rel)).forEach(node -> sequenced.put(node, proctime));
    }

    /** Returns whether the node is one that the source gives. */
    boolean lower(RelNode rel, Optional<WindowGrid> window, Flow next) {
        Optional<Leaf> leaf = leaf(rel);
        if (leaf.isEmpty() && !(rel instanceof StreamPhysicalValues)) {
            return false;
        }
        RelNode rows = leaf.<RelNode>map(Leaf::scan).orElse(rel);
        // A sequence takes its times from the stamps, which rows that are given a second time do not have.
        boolean inOrder = window.isEmpty() && sequenced.containsKey(rel);
        Sharing sharing = leaf.isPresent() && !inOrder && lowering.repertoire.includes(Repertoire.SHARED_SCANS)
                ? new SameTime(rows, leaf.get().time(), leaf.get().delay())
                : new SameNode(rel, window.isPresent());
        Uses stream = shared.computeIfAbsent(sharing, unused -> new Uses(rows));
        if (stream.branches.isEmpty()) {
            uses.add(stream);
        }
        if (stream.branches.stream().noneMatch(branch -> branch.rel().equals(rel))) {
            stream.branches.add(new Branch(rel, new ArrayList<>(), new ArrayList<>()));
        }
        // A node's uses are all lowered before the next node's.
        Branch branch = stream.branches.get(stream.branches.size() - 1);
        (window.isPresent() ? branch.cut : branch.uncut).add(next);
        window.ifPresent(stream.windows::add);
        stream.inOrder = inOrder;
        if (inOrder && sequenced.getOrDefault(rel, false)) {
            stream.windows.add(SequenceStage.TICKS);
        }
        return true;
    }

    /** Makes the streams that read a node's rows, if any do. All the nodes above it have been lowered. */
    void finish(RelNode rel) {
        for (Uses stream : uses) {
            if (stream.rows.equals(rel)) {
                streams.put(
                        stream,
                        rel instanceof StreamPhysicalTableSourceScan scan
                                ? ofTable(scan, stream.branches, stream.givesRowsTwice())
                                : ofValues((StreamPhysicalValues) rel, stream.branches.get(0)));
            }
        }
    }

    List<Reading> readings() {
        return uses.stream().map(this::stream).map(Stream::reading).toList();
    }

    List<Flow> flows() {
        return uses.stream().map(this::stream).map(Stream::flow).toList();
    }

    List<WindowGrid> windows() {
        return uses.stream()
                .flatMap(stream -> stream.windows.stream())
                .distinct()
                .toList();
    }

    boolean hasEventTime() {
        return streams.values().stream().anyMatch(stream -> stream.time() != null);
    }

    SourceStream toSource(int position, StreamAccess access, EvaluationContext context) {
        Stream stream = stream(uses.get(position));
        Decoder.Factory decoder = stream.reading().scan().decoder();
        return new SourceStream(
                stream.reading().name(),
                access,
                stream.computed() == null ? decoder : new ComputingDecoder(decoder, stream.computed(), context),
                stream.time(),
                stream.timeName(),
                List.copyOf(uses.get(position).windows),
                stream.reading().updates() ? stream.scannedColumns() : SourceStream.NO_KINDS,
                uses.get(position).inOrder,
                uses.get(position).givesRowsTwice());
    }

    private Stream stream(Uses gathered) {
        return requireNonNull(streams.get(gathered));
    }

    private Stream ofTable(StreamPhysicalTableSourceScan scan, List<Branch> branches, boolean givenTwice) {
        PlannedSource source = sourceOf(scan);
        boolean hasKinds = source.source.changes().hasKinds();
        List<Leaf> leaves = branches.stream()
                .map(branch -> leaf(branch.rel()).orElseThrow())
                .toList();
        Expressions.Split split = lowering.expressions.split(
                Rels.types(scan),
                hasKinds,
                leaves.stream().flatMap(leaf -> leaf.outputs().stream()).toList());
        List<Flow> flows = new ArrayList<>();
        int first = 0;
        for (Leaf leaf : leaves) {
            int width = leaf.outputs().size();
            List<Expr> outputs = new ArrayList<>(split.outputs().subList(first, first + width));
            if (leaf.timeColumn() >= 0) {
                // The source goes by the first one's time, and computing it again may give another.
                outputs.set(leaf.timeColumn(), split.outputs().get(leaves.get(0).timeColumn()));
            }
            if (hasKinds) {
                outputs.add(split.outputs().get(split.outputs().size() - 1));
            }
            Flow next = branches.get(flows.size()).flow(givenTwice);
            flows.add(Expressions.project(
                    outputs, leaf.dropsUpdateBefore() ? Lowering.withoutUpdateBefore(width, next) : next));
            first += width;
        }
        Leaf leaf = leaves.get(0);
        boolean timed = leaf.timeColumn() >= 0 && lowering.onEventTime;
        String timeName = timed
                ? branches.get(0).rel().getRowType().getFieldNames().get(leaf.timeColumn())
                : "the message's timestamp";
        boolean loadsFirst = dimensions.contains(scan);
        List<LogicalType> used = usedFields.types(scan);
        lowering.stages.describeOurs("Source " + source.connected.table().name() + " ("
                + source.connected.connector().identifier() + "; decodes "
                + (used.isEmpty() ? "no column" : String.join(", ", usedFields.names(scan)))
                + (timed ? "; event time from " + timeName : "") + (loadsFirst ? "; loads first)" : ")"));
        return new Stream(
                new Reading(
                        source.connected, source.scan(used), source.source.ends(), hasKinds, loadsFirst, leaf.delay()),
                used.size(),
                split.added(),
                timed ? millis(split.outputs().get(leaf.timeColumn())) : null,
                timeName,
                flows.size() == 1 ? flows.get(0) : new Flow.Fork(flows));
    }

    private Stream ofValues(StreamPhysicalValues values, Branch branch) {
        List<LogicalType> types = Rels.types(values);
        BatchBuilder rows = new BatchBuilder(types, false);
        for (List<RexLiteral> tuple : values.getTuples()) {
            rows.add(GenericRowData.of(IntStream.range(0, types.size())
                    .mapToObj(column -> Expressions.valueOf(tuple.get(column), types.get(column)))
                    .toArray()));
        }
        ConstantRows constant = ConstantRows.of(rows.take(), Rels.held(values));
        TableSource.Scan scan = new TableSource.Scan() {
            @Override
            public Feed feed(String directory) {
                return constant;
            }

            @Override
            public Decoder.Factory decoder() {
                return constant;
            }
        };
        lowering.stages.describeOurs("Values");
        return new Stream(
                new Reading(null, scan, true, false, false, Duration.ZERO), 0, null, null, "", branch.flow(false));
    }

    /** The epoch milliseconds of a timestamp. */
    static Expr millis(Expr time) {
        return new Expr.Call("$floor_millis", List.of(time), DataType.BIGINT);
    }

    static Optional<Duration> delay(RexNode watermark, int timeColumn) {
        if (Expressions.columnOf(watermark).orElse(-1) == timeColumn) {
            return Optional.of(Duration.ZERO);
        }
        if (watermark instanceof RexCall call
                && call.isA(SqlKind.MINUS)
                && call.getOperands().get(1) instanceof RexLiteral interval
                && Rels.type(interval).is(LogicalTypeRoot.INTERVAL_DAY_TIME)) {
            return delay(call.getOperands().get(0), timeColumn)
                    .map(inner -> inner.plusMillis(requireNonNull(interval.getValueAs(Long.class))));
        }
        return Optional.empty();
    }
}
