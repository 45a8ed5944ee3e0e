package dev.millrace.connector.jdbc.cdc.row;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ValueText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes the batches of a {@link ChangeBuffer} as they are, and records the problems that their last column tells of. */
public record ChangeDecoder(Projection projection) implements Decoder, Decoder.Factory {
    @Override
    public Decoder create() {
        return this;
    }

    @Override
    public Batch decode(Messages messages, Findings findings) {
        Batch rows = requireNonNull(messages.details());
        int last = rows.columns().size() - 1;
        BytesVector problems = (BytesVector) rows.column(last);
        for (int row = 0; row < rows.size(); row++) {
            if (!problems.isNull(row)) {
                findings.note(row, ProblemKind.UNPARSABLE, problems.get(row).toString());
            }
        }
        return new Batch(rows.columns().subList(0, last), rows.size());
    }

    @Override
    public String show(Messages messages, int message) {
        Batch rows = requireNonNull(messages.details());
        List<DataType> types = projection.types();
        return IntStream.range(0, projection.columns().getFieldCount())
                .mapToObj(column ->
                        ValueText.of(types.get(column), rows.column(column).boxed(message)))
                .collect(Collectors.joining(","));
    }
}
