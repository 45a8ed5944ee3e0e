package dev.millrace.engine.job;

import static java.util.Objects.requireNonNull;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.StoredJob;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Feed;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.engine.storage.StoredData;
import dev.millrace.operator.source.StreamAccess;
import dev.millrace.planner.physical.JobPlan;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The streams of one job or SELECT, each with the positions that were fixed for it. */
record JobStreams(StoredData data, Settings settings, ZoneId zone, Map<String, StoredJob.Input> inputs)
        implements JobPlan.Streams {
    private static final Duration WATERMARK_DELAY = Duration.ofSeconds(5);
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(10);

    /** Asks the brokers where a job that starts now begins and, if it is bounded, ends. */
    static Map<String, StoredJob.Input> survey(
            StoredData data, Settings settings, List<Definition.Stream> streams, boolean bounded) {
        Map<String, StoredJob.Input> inputs = new LinkedHashMap<>();
        for (Definition.Stream stream : streams) {
            try (Feed.Survey survey = data.feed(stream, settings).survey()) {
                inputs.put(
                        stream.name().toString(),
                        new StoredJob.Input(
                                data.brokers(stream, settings),
                                bounded ? survey.earliestPositions() : survey.startPositions(),
                                bounded ? survey.endPositions() : null));
            }
        }
        return inputs;
    }

    @Override
    public StreamAccess access(Definition.Stream stream) {
        StoredJob.Input input = requireNonNull(inputs.get(stream.name().toString()));
        return new StreamAccess(
                data.feed(stream, settings),
                input.startPositions(),
                Objects.requireNonNullElse(input.endPositions(), Map.of()),
                data.option(stream, SettingKeys.WATERMARK_DELAY, settings).orElse(WATERMARK_DELAY),
                data.option(stream, SettingKeys.IDLE_TIMEOUT, settings).orElse(IDLE_TIMEOUT));
    }

    @Override
    public Decoder.Factory decoder(Definition.Stream stream, List<Integer> columns, Map<Integer, String> timePatterns) {
        return data.decoder(stream, columns, timePatterns, settings, zone);
    }
}
