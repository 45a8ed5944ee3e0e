package dev.millrace.flinksql.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Relay;
import dev.millrace.operator.flow.Routing;
import dev.millrace.rowdata.FlinkTypes;
import dev.millrace.rowdata.task.NullCheck;
import dev.millrace.rowdata.task.Upserts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalLimit;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSink;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** Ends a job's flows: in the tables that it writes, or with the caller of a SELECT. */
final class Sinks {
    /** What a SELECT gives. */
    record Returned(List<DataType> types, boolean isUpdating, OptionalLong rowLimit) {}

    private final Lowering lowering;
    private final List<Writing> writings = new ArrayList<>();
    private Returned returned = new Returned(List.of(), false, OptionalLong.empty());

    Sinks(Lowering lowering) {
        this.lowering = lowering;
    }

    List<Writing> writings() {
        return writings;
    }

    Returned returned() {
        return returned;
    }

    void lower(StreamPhysicalSink sink) {
        if (sink.tableSink() instanceof PlannedSink table) {
            write(sink, table);
        } else {
            collect(sink.getInput());
        }
    }

    private void collect(RelNode input) {
        Expressions expressions = lowering.expressions;
        List<LogicalType> types = Rels.types(input);
        List<RexNode> shown = IntStream.range(0, types.size())
                .mapToObj(column -> expressions.cast(
                        expressions.column(column, types.get(column)), ShownTypes.of(types.get(column))))
                .toList();
        boolean updating = Rels.changes(input).hasKinds();
        Flow flow = expressions.steps(
                types, updating, new Calculation(null, shown), new Flow.Send(Destination.RESULTS, Routing.LOCAL));
        lowering.stages.describeOurs(updating ? "Return the changes" : "Return the rows");
        returned = new Returned(
                shown.stream().map(Rels::type).map(FlinkTypes::heldAs).toList(), updating, feedUpToLimit(input, flow));
    }

    /** The caller ends the query at a LIMIT that nothing but projections follows, where Flink would go on for ever. */
    private OptionalLong feedUpToLimit(RelNode rel, Flow flow) {
        Optional<Calculation> projection = Lowering.calculation(rel).filter(found -> found.condition() == null);
        if ((projection.isPresent() ? rel.getInput(0) : rel) instanceof StreamPhysicalLimit limit
                && ((Sort) limit).offset == null
                && ((Sort) limit).fetch instanceof RexLiteral rows
                && !Rels.changes(limit.getInput()).hasKinds()) {
            lowering.feed(
                    limit.getInput(),
                    projection
                            .map(found -> lowering.expressions.steps(Rels.types(limit), false, found, flow))
                            .orElse(flow));
            return OptionalLong.of(requireNonNull(rows.getValueAs(Long.class)));
        }
        lowering.feed(rel, flow);
        return OptionalLong.empty();
    }

    private void write(StreamPhysicalSink sink, PlannedSink planned) {
        RelNode input = sink.getInput();
        DeclaredTable table = planned.connected.table();
        Changes offered = Rels.changes(input);
        Changes given = offered.hasKinds() ? planned.sink.accepts() : Changes.APPEND;
        if (offered.hasKinds() && !given.hasKinds()) {
            throw new MillraceException(
                    table.name() + " can only be appended to, and this query updates its results",
                    "Write to a table with a PRIMARY KEY (upsert-kafka, jdbc or a keyed table), or in the format debezium-json. Or make"
                            + " the results final: use an interval or lookup join for an outer join, and a window for GROUP BY.");
        }
        List<DataType> types = Rels.held(input);
        Flow flow = new Flow.Send(Destination.results(writings.size()), Routing.LOCAL);
        writings.add(new Writing(planned, given, types));
        lowering.stages.describeOurs("Write " + table.name() + (given == Changes.UPSERT ? " (by key)" : ""));
        List<Integer> key = table.primaryKey();
        if (given == Changes.UPSERT && offered == Changes.RETRACT) {
            flow = new Flow.Apply(new Upserts(types, key), flow);
        }
        if (!key.isEmpty()) {
            Relay relay = lowering.stages.add(new Relay(lowering.stages.nextId(), "ByKey", flow));
            flow = new Flow.Send(new Destination(relay.id(), 0), Routing.by(key));
        }
        TableConfig config = lowering.expressions.planner().getTableConfig();
        if ((offered.hasKinds() && sink.upsertMaterialize())
                || config.get(ExecutionConfigOptions.TABLE_EXEC_SINK_TYPE_LENGTH_ENFORCER)
                        != ExecutionConfigOptions.TypeLengthEnforcer.IGNORE) {
            flow = lowering.guests.add(sink, offered, flow).get(0);
        }
        Map<Integer, String> required = required(table.columns());
        boolean records = config.get(ExecutionConfigOptions.TABLE_EXEC_SINK_NOT_NULL_ENFORCER)
                != ExecutionConfigOptions.NotNullEnforcer.DROP;
        lowering.feed(
                input,
                required.isEmpty()
                        ? flow
                        : new Flow.Apply(new NullCheck(table.name(), types, required, records), flow));
    }

    private static Map<Integer, String> required(RowType columns) {
        Map<Integer, String> names = new TreeMap<>();
        for (int column = 0; column < columns.getFieldCount(); column++) {
            if (!columns.getTypeAt(column).isNullable()) {
                names.put(column, columns.getFieldNames().get(column));
            }
        }
        return names;
    }
}
