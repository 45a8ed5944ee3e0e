package dev.millrace.planner.bind;

import java.time.ZoneId;
import java.util.OptionalLong;

/**
 * The settings that a statement's meaning depends on.
 *
 * @param useEventTime {@code streamsql.use.eventtime}
 * @param batchMillis the duration of a batch in micro-batch mode, and nothing in event mode
 * @param zone the session's time zone
 */
public record BindSettings(String currentDatabase, boolean useEventTime, OptionalLong batchMillis, ZoneId zone) {}
