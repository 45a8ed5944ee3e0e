package dev.millrace.expression;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A function that yields any number of rows for each row, bound to the types of its arguments. Its code may be ours,
 * Hive's or a user's. Equal functions are {@code equals}.
 */
public interface TableFunction extends Serializable {
    /** For EXPLAIN and errors. */
    String name();

    /** What it yields, under the names that apply if the query gives none. */
    List<Column> columns();

    Generator open(EvaluationContext context);

    /** An expression that gives a column's value without it, if there is one. A row's event time can only be such a column. */
    default Optional<Expr> asExpression(int column, List<Expr> arguments) {
        return Optional.empty();
    }

    /** Whether it may keep rows back until {@link Generator#finish}. */
    default boolean holdsRows() {
        return false;
    }

    /** Used by one thread. */
    interface Generator extends AutoCloseable {
        /**
         * Yields the rows for one row, also for one whose arguments are NULL. If it throws an unchecked exception, the
         * row is set aside and recorded with the exception's message.
         */
        void generate(Batch arguments, int row, Output output);

        /** Closes it, and yields the rows that it has kept back. It fails as {@link #generate} does. */
        default void finish(Output output) {
            close();
        }

        @Override
        default void close() {}
    }

    /** Takes the rows. To yield one, append a value to each column and then call {@link #endRow}. */
    interface Output {
        /** Valid only until the next {@link #endRow}. */
        Vector column(int index);

        /** It may pass a full batch on, and what that throws must be let through. */
        void endRow();
    }
}
