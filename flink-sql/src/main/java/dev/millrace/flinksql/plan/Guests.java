package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Guest;
import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.flow.Routing;
import dev.millrace.planner.physical.GuestWiring;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalWindowRank;

/** Gives the nodes that run on Flink's own operators their place among the stages. */
final class Guests {
    private final Lowering lowering;
    private final Map<Integer, GuestWiring> wirings = new HashMap<>();

    Guests(Lowering lowering) {
        this.lowering = lowering;
    }

    Map<Integer, GuestWiring> wirings() {
        return wirings;
    }

    /** Whether there is a guest here for each that a checkpoint has. */
    boolean include(List<String> storedUids) {
        List<String> unmatched = new ArrayList<>(FlinkOperator.rolesIn(storedUids));
        for (Receiver receiver : lowering.stages.receivers()) {
            if (receiver instanceof Guest guest) {
                unmatched.remove(guest.role());
            }
        }
        return unmatched.isEmpty();
    }

    /** Returns where the rows of each of its inputs go, from below any exchange. */
    List<Flow> add(RelNode rel, Changes yields, Flow next) {
        Stages stages = lowering.stages;
        int id = stages.nextId();
        List<Integer> entries =
                rel.getInputs().stream().map(input -> stages.nextId()).toList();
        String role = rel.getRelTypeName().replace("StreamPhysical", "");
        stages.add(new Guest(id, entries, role, next));
        stages.describeFlinks(role);
        List<Long> lags = rel.getInputs().stream().map(Guests::watermarkLag).toList();
        wirings.put(id, FlinkOperator.of(lowering.expressions.planner(), rel, lags, yields.hasKinds()));
        return entries.stream()
                .<Flow>map(entry -> new Flow.Send(new Destination(entry, 0), Routing.LOCAL))
                .toList();
    }

    /** Our windows fire when the watermark reaches their end, and their results have the millisecond before. */
    private static long watermarkLag(RelNode input) {
        return Rels.topDown(List.of(input)).stream()
                        .anyMatch(node -> node instanceof StreamPhysicalWindowAggregateBase
                                || node instanceof StreamPhysicalWindowRank
                                || node instanceof StreamPhysicalWindowJoin
                                || SessionWindows.isSession(node))
                ? 1
                : 0;
    }
}
