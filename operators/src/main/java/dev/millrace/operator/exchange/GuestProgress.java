package dev.millrace.operator.exchange;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.watermark.LongWatermark;
import org.apache.flink.api.common.watermark.LongWatermarkDeclaration;
import org.apache.flink.api.common.watermark.WatermarkDeclarations;
import org.apache.flink.runtime.event.WatermarkEvent;

/**
 * Carries progress through one of Flink's operators, which knows no notices. The watermark goes as Flink's own. The rest
 * goes as a further kind of watermark, which Flink passes on behind the rows and combines over channels. It does not
 * combine them over an operator's two inputs, so each input has its own kind.
 */
public final class GuestProgress {
    private static final List<LongWatermarkDeclaration> BY_INPUT = List.of(declare("left"), declare("right"));

    /** A job's source declares them for the whole job. */
    public static final Set<LongWatermarkDeclaration> DECLARATIONS = Set.copyOf(BY_INPUT);

    /** Above every probe, so that the least of several is loaded only if all are. */
    private static final long LOADED = 1L << 62;

    private final long[] byInput;

    public GuestProgress(int inputs) {
        byInput = new long[inputs];
    }

    public static WatermarkEvent event(int input, Progress progress) {
        return new WatermarkEvent(
                BY_INPUT.get(input).newWatermark(progress.probe() | (progress.loaded() ? LOADED : 0)), false);
    }

    public void update(WatermarkEvent event) {
        LongWatermark mark = (LongWatermark) event.getWatermark();
        byInput[mark.getIdentifier().equals(BY_INPUT.get(0).getIdentifier()) ? 0 : 1] = mark.getValue();
    }

    public Progress at(long watermark) {
        long least = Arrays.stream(byInput).min().orElseThrow();
        return new Progress(watermark, Progress.NONE.resumedAt(), least & ~LOADED, least >= LOADED);
    }

    private static LongWatermarkDeclaration declare(String input) {
        return WatermarkDeclarations.newBuilder("millrace.progress." + input)
                .typeLong()
                .combineFunctionMin()
                .combineWaitForAllChannels(true)
                .defaultHandlingStrategyForward()
                .build();
    }
}
