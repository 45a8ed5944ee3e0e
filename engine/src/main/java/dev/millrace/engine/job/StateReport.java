package dev.millrace.engine.job;

import dev.millrace.operator.state.StateSize;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * A job's state, as its status shows it.
 *
 * @param bytesPerMinute how fast it has grown lately, if that is known yet
 */
public record StateReport(StateSize size, OptionalLong bytesPerMinute) {
    static final StateReport NONE = new StateReport(StateSize.NONE, OptionalLong.empty());

    static final String REMEDY =
            "A regular join keeps every row, and a running total every group. To bound a join, make it an"
                    + " interval join or SET 'table.exec.state.ttl'.";

    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB");
    private static final double UNIT_STEP = 1000;

    /** Such as "5.1 GB (4.7 GB on disk), growing by 200 MB a minute". Empty if it holds nothing. */
    public String describe() {
        long bytes = size.memoryBytes() + size.spilledBytes();
        if (size.rows() == 0 && size.spilledBytes() == 0) {
            return "";
        }
        long growth = bytesPerMinute.orElse(0);
        return show(bytes)
                + (size.spilledBytes() > 0 ? " (" + show(size.spilledBytes()) + " on disk)" : "")
                + (growth > 0 ? ", growing by " + show(growth) + " a minute" : "")
                + (size.unbounded() ? ". " + REMEDY : "");
    }

    private static String show(long bytes) {
        double value = (double) bytes;
        int unit = 0;
        for (; value >= UNIT_STEP && unit < UNITS.size() - 1; unit++) {
            value /= UNIT_STEP;
        }
        return String.format(Locale.ROOT, unit > 0 && value < 10 ? "%.1f %s" : "%.0f %s", value, UNITS.get(unit));
    }
}
