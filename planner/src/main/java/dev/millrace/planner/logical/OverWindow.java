package dev.millrace.planner.logical;

import dev.millrace.core.type.DataType;
import dev.millrace.operator.sort.Top;
import java.util.List;

/**
 * Analytic functions on the rows of a table or of each window.
 *
 * @param top the rows that anything above has a use for. Others may be left out
 */
public record OverWindow(Over over, Top top) implements Widening {
    @Override
    public List<DataType> addedTypes() {
        return over.types();
    }

    @Override
    public Reach reach() {
        return Reach.WINDOW;
    }
}
