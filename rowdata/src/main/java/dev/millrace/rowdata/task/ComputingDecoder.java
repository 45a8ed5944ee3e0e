package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;

/**
 * Adds a table's computed columns as its messages are decoded, so that one that cannot be computed is recorded with its
 * message.
 */
public record ComputingDecoder(Decoder.Factory physical, BatchFunction computed, EvaluationContext context)
        implements Decoder.Factory {
    @Override
    public Decoder create() {
        Decoder decoder = physical.create();
        BatchFunction.Running function = computed.open(context);
        return new Decoder() {
            @Override
            public Batch decode(Messages messages, Findings findings) {
                return function.apply(decoder.decode(messages, findings), findings);
            }

            @Override
            public String show(Messages messages, int message) {
                return decoder.show(messages, message);
            }

            @Override
            public String place(Messages messages, int message) {
                return decoder.place(messages, message);
            }
        };
    }
}
