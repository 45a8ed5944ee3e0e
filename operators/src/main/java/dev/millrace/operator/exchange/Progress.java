package dev.millrace.operator.exchange;

import dev.millrace.operator.window.Watermarks;
import java.io.Serializable;

/**
 * How far a job has come.
 *
 * @param resumedAt when it last started or recovered, on its clock
 * @param probe the last probe of a manual clock whose input has been read
 * @param loaded whether the rows that its dimension tables had at its start have all been sent
 */
public record Progress(long watermark, long resumedAt, long probe, boolean loaded) implements Serializable {
    public static final Progress NONE = new Progress(Watermarks.NONE, Long.MIN_VALUE, 0, false);

    Progress least(Progress other) {
        return new Progress(
                Math.min(watermark, other.watermark),
                Math.min(resumedAt, other.resumedAt),
                Math.min(probe, other.probe),
                loaded && other.loaded);
    }

    public Progress withWatermark(long newWatermark) {
        return new Progress(newWatermark, resumedAt, probe, loaded);
    }
}
