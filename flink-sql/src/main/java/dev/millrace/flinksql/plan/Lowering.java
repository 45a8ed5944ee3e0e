package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.window.WindowGrid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalCalc;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalDropUpdateBefore;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalLookupJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalSink;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalUnion;
import org.jspecify.annotations.Nullable;

/**
 * Cuts Flink's physical plan into stages. It walks from the sinks down to the scans, so each node is lowered knowing the
 * flows that its rows go into. A node that we have no operator for becomes a guest, and runs on Flink's.
 */
final class Lowering {
    /** Rows of a node are wanted here. {@code window} is the one of ours that will cut them, if any. */
    private record Use(Optional<WindowGrid> window, Flow flow) {}

    final Repertoire repertoire;
    final boolean onEventTime;
    final Expressions expressions;
    final Stages stages = new Stages();
    final Scans scans;
    final Sinks sinks;
    final Guests guests;
    final Lookups lookups;

    private final StreamJoins joins;
    private final Windows windows;
    private final SessionWindows sessions;
    private final Changelogs changelogs;
    private final List<RelNode> roots;
    private final IdentityHashMap<RelNode, List<Use>> uses = new IdentityHashMap<>();

    Lowering(PlannerBase planner, List<RelNode> roots, Repertoire repertoire) {
        this.repertoire = repertoire;
        this.roots = roots;
        List<RelNode> nodes = Rels.topDown(roots);
        onEventTime = JobTime.isEventTime(nodes, repertoire);
        Dimensions dimensions = new Dimensions(nodes);
        expressions = new Expressions(planner, roots.get(0).getCluster().getRexBuilder());
        scans = new Scans(this, dimensions, new UsedFields(nodes));
        sinks = new Sinks(this);
        guests = new Guests(this);
        lookups = new Lookups(this);
        joins = new StreamJoins(this, dimensions);
        windows = new Windows(this);
        sessions = new SessionWindows(this, windows);
        changelogs = new Changelogs(this, new RankedKeys(nodes));
        roots.forEach(root -> sinks.lower((StreamPhysicalSink) root));
        nodes.forEach(this::lower);
    }

    /** The same plan on the operators of another release. */
    Lowering with(Repertoire other) {
        return other == repertoire ? this : new Lowering(expressions.planner(), roots, other);
    }

    /** Asks for a node's rows to go into a flow. */
    void feed(RelNode rel, Optional<WindowGrid> window, Flow flow) {
        uses.computeIfAbsent(rel, unused -> new ArrayList<>()).add(new Use(window, flow));
    }

    void feed(RelNode rel, Flow flow) {
        feed(rel, Optional.empty(), flow);
    }

    /** How long idle state lasts: as a hint says, in milliseconds, or else as the session does. Zero is for ever. */
    Duration timeToLive(@Nullable Long hinted) {
        return hinted != null
                ? Duration.ofMillis(hinted)
                : expressions.planner().getTableConfig().get(ExecutionConfigOptions.IDLE_STATE_RETENTION);
    }

    /** The calculation of a node that is one, and that needs nothing of Flink's operators. */
    static Optional<Calculation> calculation(RelNode rel) {
        return rel instanceof StreamPhysicalCalc calc
                ? Optional.of(Calculation.of(calc.getProgram()))
                        .filter(found -> found.expressions().allMatch(Expressions::isSelfContained))
                : Optional.empty();
    }

    /** Leaves out the old rows of updates. */
    static Flow withoutUpdateBefore(int width, Flow next) {
        Expr kind = new Expr.Input(width, Changes.TYPE);
        Expr isOld = new Expr.Call(
                "=", List.of(kind, new Expr.Literal((long) Changes.UPDATE_BEFORE, Changes.TYPE)), DataType.BOOLEAN);
        return Flow.Filter.of(new Expr.Call("not", List.of(isOld), DataType.BOOLEAN), 0, WindowGrid.FINITE, next);
    }

    private void lower(RelNode rel) {
        Map<Optional<WindowGrid>, List<Flow>> byWindow = new LinkedHashMap<>();
        uses.getOrDefault(rel, List.of())
                .forEach(use -> byWindow.computeIfAbsent(use.window(), unused -> new ArrayList<>())
                        .add(use.flow()));
        byWindow.forEach(
                (window, flows) -> lower(rel, window, flows.size() == 1 ? flows.get(0) : new Flow.Fork(flows)));
        scans.finish(rel);
    }

    private void lower(RelNode rel, Optional<WindowGrid> window, Flow next) {
        Optional<Calculation> calculation = calculation(rel);
        if (calculation.isPresent()) {
            RelNode input = rel.getInput(0);
            feed(
                    input,
                    window,
                    expressions.steps(Rels.types(input), Rels.changes(input).hasKinds(), calculation.get(), next));
        } else if (Rels.passesRowsOn(rel)) {
            feed(rel.getInput(0), window, next);
        } else if (rel instanceof StreamPhysicalUnion) {
            rel.getInputs().forEach(input -> feed(input, window, withKindsOf(rel, input, next)));
        } else if (rel instanceof StreamPhysicalDropUpdateBefore drop) {
            feed(drop.getInput(), withoutUpdateBefore(Rels.width(rel), next));
        } else if (rel instanceof StreamPhysicalLookupJoin lookup) {
            feed(lookup.getInput(), window, lookups.steps(lookup, next));
        } else if (!scans.lower(rel, window, next)
                && !joins.lower(rel, next)
                && !windows.lower(rel, next)
                && !(repertoire.includes(Repertoire.SESSIONS) && sessions.lower(rel, next))
                && !(repertoire.includes(Repertoire.CHANGELOGS) && changelogs.lower(rel, next))
                && !(repertoire.includes(Repertoire.CHANGELOGS) && new Correlates(this).lower(rel, next))) {
            List<Flow> entries = guests.add(rel, Rels.changes(rel), next);
            for (int input = 0; input < entries.size(); input++) {
                feed(Rels.belowExchange(rel.getInput(input)), entries.get(input));
            }
        }
    }

    private static Flow withKindsOf(RelNode union, RelNode input, Flow next) {
        if (Rels.changes(input).hasKinds() == Rels.changes(union).hasKinds()) {
            return next;
        }
        List<Expr> columns = new ArrayList<>(Expressions.columns(Rels.held(input)));
        columns.add(new Expr.Literal((long) Changes.INSERT, Changes.TYPE));
        return Expressions.project(columns, next);
    }
}
