package dev.millrace.engine.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.catalog.StoredJob;
import dev.millrace.engine.setting.SettingKeys;
import java.util.List;
import java.util.UUID;

/** The ids of jobs. */
public final class JobIds {
    private JobIds() {}

    /** 32 hex digits, which are equal for equal parts. */
    public static String of(List<String> parts) {
        return UUID.nameUUIDFromBytes(String.join("\0", parts).getBytes(UTF_8))
                .toString()
                .replace("-", "");
    }

    /** The one that the user chose. Else a named job's follows from its name, and any other's from its text. */
    static String of(StoredJob.Statement statement) {
        String name = statement.name();
        return SettingKeys.JOB_ID
                .in(statement.settings())
                .filter(chosen -> !chosen.isEmpty())
                .orElseGet(() -> name == null ? statement.identity() : of(List.of(statement.application(), name)));
    }
}
