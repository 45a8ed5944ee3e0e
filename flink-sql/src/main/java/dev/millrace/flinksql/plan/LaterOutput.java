package dev.millrace.flinksql.plan;

import dev.millrace.core.connect.Target;
import java.io.IOException;

/**
 * A statement set's target other than its first. It knows the job by a name of its own: a writer that recovers discards
 * what it finds under its job's name and not in its checkpoint, and two outputs may write one directory or one broker.
 */
record LaterOutput(Target target, int position) implements Target {
    static Target of(Target target, int position) {
        return position == 0 ? target : new LaterOutput(target, position);
    }

    @Override
    public Writer open(Context context) throws IOException {
        return target.open(new Context(
                context.job() + "-output" + position, context.subtask(), context.parallelism(), context.restored()));
    }
}
