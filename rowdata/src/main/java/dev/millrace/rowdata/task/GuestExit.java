package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.operator.exchange.GuestProgress;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.window.Stamp;
import dev.millrace.operator.window.Watermarks;
import dev.millrace.rowdata.BatchBuilder;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;

/** Gathers the rows of one of Flink's operators into parcels, and follows them with notices of its progress. */
@SuppressWarnings("NullAway.Init")
public final class GuestExit extends AbstractStreamOperator<Parcel> implements OneInputStreamOperator<RowData, Parcel> {
    private static final long LONGEST_WAIT_MILLIS = 5;

    private final int inputs;
    private final List<LogicalType> types;
    private final boolean withKinds;
    private transient BatchBuilder rows;
    private transient GuestProgress progress;
    private transient long watermark;
    private transient boolean sendScheduled;
    private transient boolean inUpdate;

    /** {@code inputs} counts those of Flink's operator. */
    public GuestExit(int inputs, List<LogicalType> types, boolean withKinds) {
        this.inputs = inputs;
        this.types = List.copyOf(types);
        this.withKinds = withKinds;
    }

    @Override
    public void open() {
        rows = new BatchBuilder(types, withKinds);
        progress = new GuestProgress(inputs);
        watermark = Watermarks.NONE;
    }

    @Override
    public void processElement(StreamRecord<RowData> record) {
        RowData row = record.getValue();
        rows.add(row);
        inUpdate = row.getRowKind().toByteValue() == Changes.UPDATE_BEFORE;
        if (rows.size() >= Batch.PREFERRED_SIZE && !inUpdate) {
            send();
        } else if (!sendScheduled) {
            scheduleSend();
        }
    }

    /** The old row of an update gets one more wait, so that its new row comes in the same batch. */
    private void scheduleSend() {
        sendScheduled = true;
        long due = getProcessingTimeService().getCurrentProcessingTime() + LONGEST_WAIT_MILLIS;
        ScheduledFuture<?> unused = getProcessingTimeService().registerTimer(due, time -> {
            sendScheduled = false;
            if (inUpdate) {
                inUpdate = false;
                scheduleSend();
            } else {
                send();
            }
        });
    }

    @Override
    public void processWatermark(Watermark mark) {
        watermark = mark.getTimestamp();
        sendProgress();
    }

    @Override
    public void processWatermark(WatermarkEvent event) {
        progress.update(event);
        sendProgress();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        send();
    }

    @Override
    public void finish() {
        sendProgress();
    }

    private void sendProgress() {
        send();
        output.collect(new StreamRecord<>(new Parcel.Notice(0, 0, progress.at(watermark))));
    }

    private void send() {
        if (rows.size() > 0) {
            output.collect(new StreamRecord<>(new Parcel.Rows(0, 0, Stamp.NONE, rows.take())));
        }
    }
}
