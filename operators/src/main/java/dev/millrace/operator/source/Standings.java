package dev.millrace.operator.source;

import dev.millrace.operator.exchange.Parcel;
import java.util.Map;

/** Works out how far behind a reader is. The reader does so itself, since only it knows its positions at that moment. */
final class Standings {
    private Standings() {}

    static Parcel.Standing of(SourceSpec spec, Map<PartitionId, PartitionCursor> cursors, Signal.Surveyed survey) {
        Long lag = null;
        for (PartitionCursor cursor : cursors.values()) {
            long end = Math.min(survey.ends().getOrDefault(cursor.id, Long.MAX_VALUE), spec.endPosition(cursor.id));
            if (end != Long.MAX_VALUE && spec.access(cursor.id).feed().countsMessages()) {
                lag = (lag == null ? 0 : lag) + Math.max(0, end - Math.max(0, cursor.position));
            }
        }
        PartitionId slowest = survey.slowest();
        if (slowest == null || !cursors.containsKey(slowest)) {
            return new Parcel.Standing(lag, "");
        }
        SourceStream stream = spec.streams().get(slowest.stream());
        return new Parcel.Standing(lag, stream.access().feed().nameOf(slowest.partition()) + " of " + stream.name());
    }
}
