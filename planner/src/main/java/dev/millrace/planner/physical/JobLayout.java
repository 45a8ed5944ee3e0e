package dev.millrace.planner.physical;

import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.source.SourceSpec;
import dev.millrace.operator.source.SourceStream;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.window.WindowGrid;
import java.util.List;
import java.util.Map;

/**
 * A job's parts, in either dialect.
 *
 * @param sourceFlows where each stream's rows go
 * @param receivers each after all that feed it
 * @param guests by the id of each {@code Guest}
 * @param setsRowsAside whether a flow after a shuffle can have problem rows to record
 */
public record JobLayout(
        List<SourceStream> streams,
        List<Flow> sourceFlows,
        SourceSpec.TimeKind time,
        List<WindowGrid> windows,
        List<Receiver> receivers,
        Map<Integer, GuestWiring> guests,
        JoinedTables tables,
        boolean setsRowsAside) {}
