package dev.millrace.core.connect;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ValueText;
import java.util.List;

/** The decoder of a feed that makes rows itself, and gives them as its messages' details. */
public record ReadyRows(List<DataType> types) implements Decoder.Factory, Decoder {
    @Override
    public Decoder create() {
        return this;
    }

    @Override
    public Batch decode(Messages messages, Findings findings) {
        return requireNonNull(messages.details());
    }

    @Override
    public String show(Messages messages, int message) {
        return ValueText.ofRow(types, requireNonNull(messages.details()).row(message));
    }
}
