package dev.millrace.flinksql.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.flink.TableSource;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Times;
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
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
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
 * is the time less a constant.
 */
final class Scans {
    /** A scan, perhaps under computed columns and a watermark. {@code timeColumn} is negative if there is none. */
    record Leaf(
            StreamPhysicalTableSourceScan scan,
            boolean dropsUpdateBefore,
            @Nullable Calculation computed,
            int timeColumn,
            Duration delay) {}

    /** The source leaves out rows that are too late for all of a stream's windows, so other uses get their own. */
    private record Stream(
            Reading reading,
            int scannedColumns,
            @Nullable BatchFunction computed,
            @Nullable Expr time,
            String timeName,
            UnaryOperator<Flow> start,
            List<WindowGrid> windows,
            List<Flow> flows) {}

    private final Lowering lowering;
    private final Dimensions dimensions;
    private final List<Stream> streams = new ArrayList<>();
    private final IdentityHashMap<RelNode, Stream> windowed = new IdentityHashMap<>();

    /** The nodes below a sequence, and whether that runs on processing time. */
    private final IdentityHashMap<RelNode, Boolean> sequenced = new IdentityHashMap<>();

    private final Set<Stream> inOrder = Rels.identitySet();

    Scans(Lowering lowering, Dimensions dimensions) {
        this.lowering = lowering;
        this.dimensions = dimensions;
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
        Stream stream = window.isPresent() ? windowed.get(rel) : null;
        if (stream == null) {
            stream = leaf.map(found -> ofTable(rel, found)).orElseGet(() -> ofValues((StreamPhysicalValues) rel));
            streams.add(stream);
        }
        if (window.isPresent()) {
            windowed.put(rel, stream);
            stream.windows().add(window.get());
        } else if (sequenced.containsKey(rel)) {
            inOrder.add(stream);
            if (sequenced.get(rel)) {
                stream.windows().add(SequenceStage.TICKS);
            }
        }
        stream.flows().add(next);
        return true;
    }

    List<Reading> readings() {
        return streams.stream().map(Stream::reading).toList();
    }

    List<Flow> flows() {
        return streams.stream()
                .map(stream -> stream.start().apply(new Flow.Fork(stream.flows())))
                .toList();
    }

    List<WindowGrid> windows() {
        return streams.stream()
                .flatMap(stream -> stream.windows().stream())
                .distinct()
                .toList();
    }

    boolean hasEventTime() {
        return streams.stream().anyMatch(stream -> stream.time() != null);
    }

    SourceStream toSource(int position, StreamAccess access, EvaluationContext context) {
        Stream stream = streams.get(position);
        Decoder.Factory decoder = stream.reading().scan().decoder();
        return new SourceStream(
                stream.reading().name(),
                access,
                stream.computed() == null ? decoder : new ComputingDecoder(decoder, stream.computed(), context),
                stream.time(),
                stream.timeName(),
                List.copyOf(stream.windows()),
                stream.reading().updates() ? stream.scannedColumns() : SourceStream.NO_KINDS,
                inOrder.contains(stream));
    }

    private Stream ofTable(RelNode rel, Leaf leaf) {
        PlannedSource source = sourceOf(leaf.scan());
        List<LogicalType> scanned = Rels.types(leaf.scan());
        List<RexNode> outputs = leaf.computed() != null
                ? leaf.computed().outputs()
                : List.copyOf(
                        lowering.expressions.rex().identityProjects(leaf.scan().getRowType()));
        Expressions.Split split =
                lowering.expressions.split(scanned, source.source.changes().hasKinds(), outputs);
        boolean timed = leaf.timeColumn() >= 0 && lowering.onEventTime;
        String timeName = timed ? rel.getRowType().getFieldNames().get(leaf.timeColumn()) : "the message's timestamp";
        boolean loadsFirst = dimensions.contains(leaf.scan());
        lowering.stages.describeOurs("Source " + source.connected.table().name() + " ("
                + source.connected.connector().identifier() + "; decodes "
                + (scanned.isEmpty()
                        ? "no column"
                        : String.join(", ", leaf.scan().getRowType().getFieldNames()))
                + (timed ? "; event time from " + timeName : "") + (loadsFirst ? "; loads first)" : ")"));
        return new Stream(
                new Reading(
                        source.connected,
                        source.scan(),
                        source.source.ends(),
                        source.source.changes().hasKinds(),
                        loadsFirst,
                        leaf.delay()),
                scanned.size(),
                split.added(),
                timed ? millis(split.outputs().get(leaf.timeColumn())) : null,
                timeName,
                next -> Expressions.project(
                        split.outputs(),
                        leaf.dropsUpdateBefore() ? Lowering.withoutUpdateBefore(outputs.size(), next) : next),
                new ArrayList<>(),
                new ArrayList<>());
    }

    private Stream ofValues(StreamPhysicalValues values) {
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
                new Reading(null, scan, true, false, false, Duration.ZERO),
                0,
                null,
                null,
                "",
                UnaryOperator.identity(),
                new ArrayList<>(),
                new ArrayList<>());
    }

    static Expr millis(Expr time) {
        Expr micros = time instanceof Expr.Input column
                ? new Expr.Input(column.index(), DataType.BIGINT)
                : new Expr.Literal(((Expr.Literal) time).value(), DataType.BIGINT);
        return new Expr.Call(
                "div", List.of(micros, new Expr.Literal(Times.MICROS_PER_MILLI, DataType.BIGINT)), DataType.BIGINT);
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
