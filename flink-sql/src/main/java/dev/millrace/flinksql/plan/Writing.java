package dev.millrace.flinksql.plan;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.DataType;
import dev.millrace.planner.physical.JobAssembly;
import java.util.List;

/** One of the tables that a job writes, and the changes that it is given. */
public final class Writing {
    private final PlannedSink sink;
    private final Changes changes;
    private final List<DataType> types;

    Writing(PlannedSink sink, Changes changes, List<DataType> types) {
        this.sink = sink;
        this.changes = changes;
        this.types = types;
    }

    public Connected table() {
        return sink.connected;
    }

    /** Fails if the table cannot be written. It may connect. */
    public void verify() {
        sink.sink.verify();
    }

    Target target() {
        return sink.target(changes);
    }

    JobAssembly.Output toOutput(Target target) {
        return new JobAssembly.Output(target, table().table().name(), types);
    }
}
