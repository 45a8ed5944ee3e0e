package dev.millrace.operator.window;

import dev.millrace.core.batch.Batch;
import dev.millrace.expression.EvaluationContext;
import java.io.Serializable;
import java.util.List;
import java.util.stream.StreamSupport;

/** A stateful operation on windows, as the planner describes it. Its inputs are numbered ports. */
public interface WindowOperation extends Serializable {
    /** How each port's rows are cut into windows. All have the same ends. */
    List<WindowGrid> grids();

    /** The columns of a port whose values must meet in one subtask. */
    List<Integer> keys(int port);

    /** Whether rows may stay in the subtask that has them, because none needs to meet another. */
    default boolean isLocal() {
        return false;
    }

    WindowProcessor<?> open(Journal journal, RowSink output, EvaluationContext context);

    /** Fires windows on the spilled rows of a key that has too many for a processor. */
    void fireCrowded(CrowdedKey key, Firing firing);

    /** Whether {@link #fireCrowded} can take a key's rows of this port in parts, so long as equal rows stay together. */
    default boolean spreads(int port) {
        return false;
    }

    /** Whether {@link #merge} leaves one row for each key, or of each set of equal rows if they spread. */
    default boolean mergesRows() {
        return false;
    }

    /** Rows that stand for some of a pane's. */
    default List<Batch> merge(int port, Iterable<Batch> rows) {
        return StreamSupport.stream(rows.spliterator(), false).toList();
    }

    /** Whether a pane's rows go to its {@link Pane#totals} when its first window fires. */
    default boolean keepsTotals() {
        return false;
    }

    /** Whether it yields totals that never end also at slides that no row reached. */
    default boolean yieldsEverySlide() {
        return false;
    }

    /** Whether it leaves out the totals that no row has reached since they were last yielded. */
    default boolean yieldsOnlyChanges() {
        return false;
    }

    /** Whether its state grows for as long as new keys or values come. */
    default boolean growsWithoutEnd() {
        return false;
    }

    /** For EXPLAIN. Its first word is part of the operator's identity in checkpoints. */
    String describe();
}
