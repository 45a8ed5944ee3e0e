package dev.millrace.operator.flow;

import dev.millrace.operator.sequence.SequenceOperation;
import dev.millrace.operator.window.Scale;
import dev.millrace.operator.window.WindowGrid;
import java.time.ZoneOffset;

/** An operation on each key's rows in time order, and what follows it up to the next shuffle. */
public record SequenceStage(int id, SequenceOperation operation, Flow flow) implements Receiver {
    /** Among the windows of a job on system time, it has the time told often enough for deadlines. */
    public static final WindowGrid TICKS = new WindowGrid(100, 100, 0, Scale.ELAPSED, ZoneOffset.UTC);

    /** Where its input goes. */
    public Flow entry() {
        return new Flow.Send(new Destination(id, 0), Routing.by(operation.shuffleKeys()));
    }
}
