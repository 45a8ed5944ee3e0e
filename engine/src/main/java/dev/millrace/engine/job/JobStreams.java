package dev.millrace.engine.job;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Decoder;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.operator.source.StreamAccess;
import dev.millrace.planner.physical.JobPlan;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The streams of one job or SELECT, each with the positions that were fixed for it. */
record JobStreams(
        StoredData data,
        Settings settings,
        ZoneId zone,
        Map<String, StoredJob.Input> inputs,
        Function<Definition.Stream, String> directories)
        implements JobPlan.Streams {
    private static final Duration WATERMARK_DELAY = Duration.ofSeconds(5);
    static final Duration IDLE_TIMEOUT = Duration.ofSeconds(10);

    @Override
    public StreamAccess access(Definition.Stream stream) {
        StoredJob.Input input = requireNonNull(inputs.get(stream.name().toString()));
        return new StreamAccess(
                data.feed(stream, settings.in(zone), directories.apply(stream)),
                input.startPositions(),
                input.endPositions(),
                Map.of(),
                data.option(stream, SettingKeys.WATERMARK_DELAY, settings).orElse(WATERMARK_DELAY),
                data.option(stream, SettingKeys.IDLE_TIMEOUT, settings).orElse(IDLE_TIMEOUT));
    }

    @Override
    public Decoder.Factory decoder(Definition.Stream stream, List<Integer> columns, Map<Integer, String> timePatterns) {
        return data.decoder(stream, columns, timePatterns, settings, zone);
    }
}
