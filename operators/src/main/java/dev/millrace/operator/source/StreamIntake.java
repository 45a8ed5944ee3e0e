package dev.millrace.operator.source;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.Storage;
import dev.millrace.expression.compile.Projection;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.ProblemRecords;
import dev.millrace.operator.window.RowSink;
import dev.millrace.operator.window.Stamp;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one stream's messages into stamped batches of rows, and records of the rows that have a problem. */
final class StreamIntake {
    private final SourceSpec spec;
    private final int port;
    private final SourceStream stream;
    private final Decoder decoder;
    private final @Nullable Projection eventTime;
    private final PaneSplitter splitter;
    private long lastSystemTime = Long.MIN_VALUE;

    StreamIntake(SourceSpec spec, int port) {
        this.spec = spec;
        this.port = port;
        stream = spec.streams().get(port);
        decoder = stream.decoder().create();
        eventTime = stream.eventTime() == null ? null : Projection.compile(List.of(stream.eventTime()), spec.context());
        splitter = new PaneSplitter(stream, spec.context().zone());
    }

    /**
     * Reads messages, and moves the partition's latest time.
     *
     * @param alone whether this partition's times move the watermark at once
     * @return whether any row had a time that is not in the future
     */
    boolean read(Messages messages, PartitionCursor partition, long watermark, boolean alone, Consumer<Parcel> output) {
        Findings findings = new Findings();
        int decoded = 0;
        if (messages.count() > 0) {
            Batch rows = decoder.decode(messages, findings);
            decoded = rows.size();
            RowSink sink = (stamp, batch) -> output.accept(new Parcel.Rows(0, port, stamp, batch));
            switch (decoded > 0 && stream.isTimed() ? spec.time() : SourceSpec.TimeKind.NONE) {
                case NONE -> sendKept(Stamp.NONE, rows, findings, sink);
                case SYSTEM -> {
                    lastSystemTime = Math.max(lastSystemTime, Math.max(watermark, spec.now()));
                    Batch timed = stream.inOrder()
                            ? rows.beside(List.of(Vector.repeat(Storage.LONG, lastSystemTime, decoded)))
                            : rows;
                    sendKept(Stamp.at(lastSystemTime), timed, findings, sink);
                }
                case EVENT -> {
                    PaneSplitter.Limits limits = new PaneSplitter.Limits(
                            watermark,
                            alone,
                            spec.now() + spec.futureTolerance().toMillis());
                    LongVector times = times(messages, rows, findings);
                    Batch timed = stream.inOrder() ? rows.beside(List.of(times)) : rows;
                    partition.latest = splitter.split(timed, times, partition.latest, limits, findings, sink);
                }
            }
            if (stream.alsoUncut()) {
                sendKept(Stamp.UNCUT, rows, findings, sink);
            }
        }
        if (!findings.byRow().isEmpty() || findings.rowsWithExtraFields() > 0 || messages.expired() > 0) {
            output.accept(problems(messages, partition.position, findings));
        }
        long future = findings.byRow().values().stream()
                .filter(finding -> finding.kind() == ProblemKind.FUTURE)
                .count();
        return findings.removedCount() + future < decoded;
    }

    private LongVector times(Messages messages, Batch rows, Findings findings) {
        if (eventTime != null) {
            return (LongVector) eventTime.apply(rows).column(0);
        }
        long[] times = new long[rows.size()];
        Arrays.setAll(times, row -> messages.timestamps()[findings.messageOf(row)]);
        return new LongVector(times, null, times.length);
    }

    private static void sendKept(Stamp stamp, Batch rows, Findings findings, RowSink sink) {
        if (findings.removedCount() < rows.size()) {
            sink.accept(stamp, findings.kept(rows));
        }
    }

    private Parcel problems(Messages messages, long expectedPosition, Findings findings) {
        ProblemRecords records = new ProblemRecords(spec.job(), stream.name(), spec.context());
        if (messages.expired() > 0) {
            String reason = messages.expired() + " messages expired from the topic before they were read";
            records.add(messages.place(expectedPosition), new Findings.Finding(ProblemKind.GAP, reason), null);
        }
        findings.byRow().forEach((row, finding) -> {
            int message = findings.messageOf(row);
            records.add(decoder.place(messages, message), finding, decoder.show(messages, message));
        });
        return records.toParcel(findings.rowsWithExtraFields());
    }
}
