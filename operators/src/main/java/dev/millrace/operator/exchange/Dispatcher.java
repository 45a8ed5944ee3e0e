package dev.millrace.operator.exchange;

import dev.millrace.core.batch.Batch;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Routing;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The ends of one subtask's flows: it addresses their rows to subtasks, and follows them with news of progress. */
public final class Dispatcher {
    /** Carries parcels to the subtasks of a stage. */
    public interface Channels {
        void send(int stage, Parcel parcel);
    }

    private final int stage;
    private final int subtask;
    private final int parallelism;
    private final Channels channels;
    private final Set<Integer> receivers = new TreeSet<>();

    public Dispatcher(int stage, int subtask, int parallelism, Channels channels) {
        this.stage = stage;
        this.subtask = subtask;
        this.parallelism = parallelism;
        this.channels = channels;
    }

    public RowSink open(Flow.Send send) {
        Destination to = send.destination();
        Routing routing = send.routing();
        receivers.add(to.stage());
        KeyGroups splitter = new KeyGroups(parallelism);
        return (stamp, rows) -> {
            if (routing.local()) {
                deliver(to, subtask, stamp, rows);
            } else if (parallelism == 1 || routing.keys().isEmpty()) {
                deliver(to, 0, stamp, rows);
            } else {
                splitter.split(
                        rows.select(routing.keys()),
                        (part, numbers, count) -> deliver(to, part, stamp, rows.gather(numbers, count)));
            }
            if (routing.announces()) {
                IntStream.range(0, parallelism).forEach(part -> deliver(to, part, stamp, new Batch(List.of(), 0)));
            }
        };
    }

    public void notifyProgress(Progress progress) {
        int sender = SenderProgress.sender(stage, subtask);
        for (int receiver : receivers) {
            // No shuffle lies before the results, so only the subtask of the same number hears.
            IntStream parts = Destination.isResults(receiver) ? IntStream.of(subtask) : IntStream.range(0, parallelism);
            parts.forEach(part -> channels.send(receiver, new Parcel.Notice(part, sender, progress)));
        }
    }

    private void deliver(Destination to, int part, Stamp stamp, Batch rows) {
        rows.forEachSlice(slice -> channels.send(to.stage(), new Parcel.Rows(part, to.port(), stamp, slice)));
    }
}
