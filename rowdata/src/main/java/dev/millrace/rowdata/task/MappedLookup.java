package dev.millrace.rowdata.task;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.error.MillraceException;
import dev.millrace.expression.BatchFunction;
import dev.millrace.expression.EvaluationContext;
import java.io.IOException;
import java.util.List;

/** A lookup whose rows pass through some functions. A row that one of them fails on fails the request. */
public record MappedLookup(String table, Lookup lookup, List<BatchFunction> steps, EvaluationContext evaluation)
        implements Lookup {
    @Override
    public void verify() {
        lookup.verify();
    }

    @Override
    public Client connect() throws IOException {
        List<BatchFunction.Running> functions =
                steps.stream().map(step -> step.open(evaluation)).toList();
        Client client = lookup.connect();
        return new Client() {
            @Override
            public Found find(Batch keys) throws IOException {
                Found found = client.find(keys);
                return new Found(map(found.rows()), found.rowOfKey(), found.nextRow());
            }

            private synchronized Batch map(Batch rows) {
                Findings findings = new Findings();
                Batch mapped = rows;
                for (BatchFunction.Running function : functions) {
                    mapped = function.apply(mapped, findings);
                }
                if (!findings.byRow().isEmpty()) {
                    throw new MillraceException(
                            "cannot read a row of " + table + ": "
                                    + findings.byRow().firstEntry().getValue().reason(),
                            "Mend the row, or the table's computed column.");
                }
                return mapped;
            }

            @Override
            public void close() throws IOException {
                client.close();
            }
        };
    }
}
