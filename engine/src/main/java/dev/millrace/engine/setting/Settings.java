package dev.millrace.engine.setting;

import dev.millrace.core.error.Secrets;
import dev.millrace.operator.key.KeyGroups;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The settings in force for a statement or a job, as written. */
public record Settings(Map<String, String> values) {
    public static final Settings NONE = new Settings(Map.of());

    public Settings {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    public Settings with(Map<String, String> overrides) {
        Map<String, String> merged = new HashMap<>(values);
        merged.putAll(overrides);
        return new Settings(merged);
    }

    /** With a job's own time zone, whatever the machine's is now. */
    public Settings in(ZoneId zone) {
        return with(Map.of(SettingKeys.TIME_ZONE.key(), zone.getId()));
    }

    public <T> Optional<T> get(Setting<T> setting) {
        return setting.in(values);
    }

    public ZoneId zone() {
        return get(SettingKeys.TIME_ZONE).orElseGet(ZoneId::systemDefault);
    }

    public int parallelism() {
        return get(SettingKeys.PARALLELISM)
                .or(() -> get(SettingKeys.RECEIVERS).map(readers -> Math.min(readers, KeyGroups.COUNT)))
                .orElse(2);
    }

    /** The duration of a batch in micro-batch mode, and nothing in event mode. */
    public OptionalLong batchMillis() {
        return get(SettingKeys.EVENT_MODE)
                        .or(() -> get(SettingKeys.ENGINE_MODE))
                        .orElse(true)
                ? OptionalLong.empty()
                : OptionalLong.of(get(SettingKeys.BATCH_MILLIS).orElse(2000));
    }

    public boolean usesEventTime() {
        return get(SettingKeys.EVENT_TIME).orElse(false);
    }

    @Override
    public String toString() {
        return Secrets.mask(values).toString();
    }
}
