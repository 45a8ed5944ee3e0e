package dev.millrace.operator.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.ProblemRecords;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Link;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.window.Stamp;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Runs each stream's rows through its flow, in the source's thread. A parcel's port is the stream's number. */
@SuppressWarnings("NullAway.Init")
public final class SourceFlowOperator extends FlowOperator {
    private final List<Flow> flows;
    private transient ActivityMeter meter;
    private transient List<LinkCounter> decoded;

    public SourceFlowOperator(List<Flow> flows, JoinedTables tables, EvaluationContext context) {
        super(Stage.SOURCE, tables, context);
        this.flows = flows;
    }

    @Override
    public void open() {
        openFlows(flows);
        meter = ActivityMeter.of(getRuntimeContext());
        decoded = IntStream.range(0, flows.size())
                .mapToObj(stream -> meter.counter(Link.into(stream)))
                .toList();
    }

    @Override
    public void processElement(StreamRecord<Parcel> record) {
        Parcel parcel = record.getValue();
        if (parcel instanceof Parcel.Rows rows) {
            if (!rows.stamp().equals(Stamp.UNCUT)) {
                decoded.get(rows.port()).add(rows.stamp(), rows.batch().size());
            }
            sink(rows.port()).accept(rows.stamp(), rows.batch());
        } else if (parcel instanceof Parcel.Notice notice) {
            release(notice.progress().watermark());
            notifyProgress(notice.progress());

        } else if (parcel instanceof Parcel.Standing standing) {
            meter.note(standing);
        } else {
            if (parcel instanceof Parcel.Problems problems) {
                count(problems.records());
            }
            reportProblems(parcel);
        }
    }

    /** The records of one parcel are all of one stream. */
    private void count(Batch problems) {
        if (problems.size() > 0) {
            String stream =
                    String.valueOf(problems.column(ProblemRecords.SOURCE_COLUMN).boxed(0));
            meter.counter(Link.toProblems(stream)).add(Stamp.NONE, problems.size());
        }
    }
}
