package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Target;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.io.IOException;
import java.util.stream.IntStream;

/** A target whose rows first pass through a function, which may set some aside. */
public record MappedTarget(BatchFunction mapping, Target target, EvaluationContext evaluation) implements Target {
    @Override
    public Writer open(Context context) throws IOException {
        return new MappingWriter(mapping.open(evaluation), target.open(context));
    }

    private record MappingWriter(BatchFunction.Running mapping, Writer writer) implements Writer {
        @Override
        public void write(Batch rows, Findings findings) throws IOException {
            Batch mapped = mapping.apply(rows, findings);
            if (findings.removedCount() == 0) {
                writer.write(mapped, findings);
                return;
            }
            int[] kept = IntStream.range(0, rows.size()).filter(row -> !findings.isRemoved(row)).toArray();
            Findings ofKept = new Findings();
            writer.write(mapped.gather(kept, kept.length), ofKept);
            ofKept.byRow().forEach((row, finding) -> findings.setAside(kept[row], finding.kind(), finding.reason()));
        }

        @Override
        public boolean flushIfDue() throws IOException {
            return writer.flushIfDue();
        }

        @Override
        public void flush() throws IOException {
            writer.flush();
        }

        @Override
        public byte[] snapshot(long checkpoint) throws IOException {
            return writer.snapshot(checkpoint);
        }

        @Override
        public void checkpointCompleted(long checkpoint) throws IOException {
            writer.checkpointCompleted(checkpoint);
        }

        @Override
        public void finish() throws IOException {
            writer.finish();
        }

        @Override
        public void close() throws IOException {
            writer.close();
        }
    }
}
