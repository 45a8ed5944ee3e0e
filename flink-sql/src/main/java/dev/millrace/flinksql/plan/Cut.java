package dev.millrace.flinksql.plan;

import dev.millrace.operator.window.WindowGrid;
import java.util.Optional;

/**
 * How a node's input comes to be in its windows.
 *
 * @param windows those that the query names, which give the bounds
 */
record Cut(WindowGrid windows, By by) {
    /** What has stamped the rows. */
    enum By {
        SOURCE,
        /** An operator on other windows. Its results are cut again by their {@code window_time}. */
        OTHER_WINDOWS,
        /** An operator on these windows. Each of its results stays in its own. */
        SAME_WINDOWS
    }

    /** The grid of the operator that takes the rows. */
    WindowGrid grid() {
        return by == By.SAME_WINDOWS ? windows.ofResults() : windows;
    }

    /** What the source is to split its batches by. */
    Optional<WindowGrid> atSource() {
        return by == By.SOURCE ? Optional.of(windows) : Optional.empty();
    }
}
