package dev.millrace.expression.aggregate;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.expression.GroupFunction;
import org.jspecify.annotations.Nullable;

/** Stands for a function that cannot merge. It keeps the rows, and gives them to the function when a result is due. */
record KeptRows(GroupFunction function) implements GroupFunction {
    @Override
    public String name() {
        return function.name();
    }

    @Override
    public DataType type() {
        return function.type();
    }

    @Override
    public Growth growth() {
        return Growth.WITH_ROWS;
    }

    @Override
    public boolean canFail() {
        return false;
    }

    @Override
    public Accumulator<?> open() {
        Accumulator<?> accumulator = function.open();
        BatchWriter writer = new BatchWriter();
        return new Appending() {
            @Override
            public void add(ByteBuilder state, Batch arguments, int row) {
                Text packed = writer.write(arguments.gather(new int[] {row}, 1));
                state.appendCounted(packed.bytes(), packed.start(), packed.end());
            }

            @Override
            public @Nullable Object result(Text partial) {
                return replay(accumulator, partial);
            }
        };
    }

    private static <S> @Nullable Object replay(Accumulator<S> accumulator, Text rows) {
        S state = accumulator.create();
        for (int start = rows.start(); start < rows.end(); start = PartialWords.endOfCounted(rows.bytes(), start)) {
            accumulator.add(state, BatchReader.read(rows.bytes(), start + Integer.BYTES), 0);
        }
        return accumulator.resultOf(state);
    }
}
