package dev.millrace.engine;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.engine.job.Job;
import dev.millrace.engine.job.StreamingQuery;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a statement gives back. */
public sealed interface Result {
    Result DONE = new Done();

    /** Nothing to show. */
    record Done() implements Result {}

    /** Finite rows. The query runs when they are asked for, so they need not fit in memory. */
    record Rows(List<Column> columns, Consumer<Consumer<Batch>> producer) implements Result {
        public void forEachBatch(Consumer<Batch> consumer) {
            producer.accept(consumer);
        }

        /** Rows of STRING columns. */
        static Rows ofStrings(List<String> names, List<? extends List<? extends @Nullable String>> rows) {
            List<Column> columns = names.stream()
                    .map(name -> new Column(name, DataType.STRING))
                    .toList();
            Batch batch = Batch.ofRows(
                    columns.stream().map(Column::type).toList(),
                    rows.stream()
                            .map(row -> row.stream()
                                    .map(cell -> cell == null ? null : Text.of(cell))
                                    .toList())
                            .toList());
            return new Rows(columns, consumer -> consumer.accept(batch));
        }
    }

    /** A job that is now running: new, resumed, or already there. The notices say which, unless it is new. */
    record Started(Job job) implements Result {}

    /** Jobs that have ended: the one that a bounded INSERT ran to its end, or those that STOP stopped. */
    record Ended(List<Job> jobs) implements Result {}

    /** A SELECT on streams that is now running. The receiver closes it. */
    record Streaming(StreamingQuery query) implements Result {}
}
