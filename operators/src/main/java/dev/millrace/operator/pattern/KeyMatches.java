package dev.millrace.operator.pattern;

import dev.millrace.operator.sequence.Backlog;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** One key's partial matches, by the step at which they wait. */
final class KeyMatches {
    private final Backlog.Disk disk;
    private final @Nullable PartialMatches[] byStep;

    /** Numbers the key's rows, so that a match knows whether one is the very next. */
    long rowsSeen;

    KeyMatches(int steps, Backlog.Disk disk) {
        this.disk = disk;
        byStep = new PartialMatches[steps];
    }

    static KeyMatches read(int steps, DataInputView in, Backlog.Disk disk) throws IOException {
        KeyMatches matches = new KeyMatches(steps, disk);
        matches.rowsSeen = in.readLong();
        for (int step = 0; step < steps; step++) {
            matches.byStep[step] = in.readBoolean() ? PartialMatches.read(in, disk) : null;
        }
        return matches;
    }

    void write(DataOutputView out) throws IOException {
        out.writeLong(rowsSeen);
        for (int step = 0; step < byStep.length; step++) {
            PartialMatches waiting = ifAnyAt(step);
            out.writeBoolean(waiting != null);
            if (waiting != null) {
                waiting.write(out);
            }
        }
    }

    PartialMatches at(int step) {
        PartialMatches matches = byStep[step];
        if (matches == null) {
            matches = new PartialMatches(new Backlog(disk));
            byStep[step] = matches;
        }
        return matches;
    }

    @Nullable
    PartialMatches ifAnyAt(int step) {
        PartialMatches matches = byStep[step];
        return matches == null || matches.records.isEmpty() ? null : matches;
    }

    long count() {
        long count = 0;
        for (PartialMatches waiting : byStep) {
            count += waiting == null ? 0 : waiting.records.size();
        }
        return count;
    }

    long memoryBytes() {
        long bytes = 48;
        for (PartialMatches waiting : byStep) {
            bytes += waiting == null ? 4 : 44 + waiting.records.memoryBytes();
        }
        return bytes;
    }
}
