package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ForwardingWriter;
import dev.millrace.core.connect.Target;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.io.IOException;
import java.util.stream.IntStream;

/** A target whose rows first pass through a function, which may set some aside. */
public record MappedTarget(BatchFunction mapping, Target target, EvaluationContext evaluation) implements Target {
    @Override
    public Writer open(Context context) throws IOException {
        BatchFunction.Running function = mapping.open(evaluation);
        return new ForwardingWriter(target.open(context)) {
            @Override
            public void write(Batch rows, Findings findings) throws IOException {
                Batch mapped = function.apply(rows, findings);
                if (findings.removedCount() == 0) {
                    super.write(mapped, findings);
                    return;
                }
                int[] kept = IntStream.range(0, rows.size())
                        .filter(row -> !findings.isRemoved(row))
                        .toArray();
                Findings ofKept = new Findings();
                super.write(mapped.gather(kept, kept.length), ofKept);
                ofKept.byRow()
                        .forEach((row, finding) -> findings.setAside(kept[row], finding.kind(), finding.reason()));
            }
        };
    }
}
