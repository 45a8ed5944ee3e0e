package dev.millrace.rowdata.task;

import dev.millrace.operator.exchange.GuestProgress;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.Progress;
import dev.millrace.operator.exchange.SenderProgress;
import dev.millrace.operator.window.Watermarks;
import dev.millrace.rowdata.BatchRow;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;

/** Turns parcels into rows and watermarks for one input of one of Flink's operators. */
@SuppressWarnings("NullAway.Init")
public final class GuestEntry extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<Parcel, RowData> {
    private final int input;
    private final List<LogicalType> types;
    private final int senders;
    private final long lagMillis;
    private transient BatchRow view;
    private transient SenderProgress progress;
    private transient Progress passedOn;

    /** {@code lagMillis} is how far the watermark must trail for no row that is still to come to be at or before it. */
    public GuestEntry(int input, List<LogicalType> types, int senders, long lagMillis) {
        this.input = input;
        this.types = List.copyOf(types);
        this.senders = senders;
        this.lagMillis = lagMillis;
    }

    @Override
    public void open() {
        view = new BatchRow(types);
        progress = new SenderProgress(senders);
        passedOn = Progress.NONE;
    }

    @Override
    public void processElement(StreamRecord<Parcel> record) {
        if (record.getValue() instanceof Parcel.Rows rows) {
            view.load(rows.batch());
            StreamRecord<RowData> reused = new StreamRecord<>(view);
            for (int row = 0; row < rows.batch().size(); row++) {
                output.collect(reused.replace(view.at(row)));
            }
        } else {
            progress.update((Parcel.Notice) record.getValue()).ifPresent(this::passOn);
        }
    }

    private void passOn(Progress common) {
        long watermark = common.watermark();
        if (watermark > passedOn.watermark()) {
            output.emitWatermark(new Watermark(watermark == Watermarks.END ? watermark : watermark - lagMillis));
        }
        if (common.probe() != passedOn.probe() || common.loaded() != passedOn.loaded()) {
            output.emitWatermark(GuestProgress.event(input, common));
        }
        passedOn = common;
    }

    /** The watermarks that count come in notices. */
    @Override
    public void processWatermark(Watermark mark) {}
}
