package dev.millrace.operator.task;

import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.table.JoinedTables;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs each stream's rows through its flow, in the source's thread. A parcel's port is the stream's number. */
@SuppressWarnings("NullAway.Init")
public final class SourceFlowOperator extends FlowOperator {
    private final List<Flow> flows;
    private transient ActivityMeter meter;

    public SourceFlowOperator(List<Flow> flows, JoinedTables tables, EvaluationContext context) {
        super(Stage.SOURCE, tables, context);
        this.flows = flows;
    }

    @Override
    public void open() {
        openFlows(flows);
        meter = ActivityMeter.of(getRuntimeContext());
    }

    @Override
    public void processElement(StreamRecord<Parcel> record) {
        Parcel parcel = record.getValue();
        if (parcel instanceof Parcel.Rows rows) {
            meter.countIn(rows.batch().size());
            sink(rows.port()).accept(rows.stamp(), rows.batch());
        } else if (parcel instanceof Parcel.Notice notice) {
            release(notice.progress().watermark());
            notifyProgress(notice.progress());

        } else if (parcel instanceof Parcel.Standing standing) {
            meter.note(standing);
        } else {
            reportProblems(parcel);
        }
    }
}
