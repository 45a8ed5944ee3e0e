package dev.millrace.engine;

import dev.millrace.catalog.Application;
import dev.millrace.catalog.Applications;
import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.StreamJob;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import dev.millrace.core.error.SqlState;
import dev.millrace.engine.setting.FlinkKeys;
import dev.millrace.engine.setting.ServerKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.sql.tree.JobStatement;
import dev.millrace.sql.tree.QualifiedName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What USE, SET and CREATE TEMPORARY have done in a session. */
final class SessionState {
    /** The STREAMJOB that a statement is executed for. */
    record Starting(String name, Map<String, String> properties, JobStatement.From from) {}

    private final Settings base;
    private final Applications applications;
    private final boolean readOnly;
    private final Map<String, String> overrides = new ConcurrentHashMap<>();
    private final Map<ObjectName, Definition> temporary = new ConcurrentHashMap<>();
    private volatile String database = Database.DEFAULT;

    private volatile String application = Application.DEFAULT;
    private @Nullable Starting starting;

    SessionState(Settings base, Applications applications, boolean readOnly) {
        this.readOnly = readOnly;
        this.base = base;
        this.applications = applications;
    }

    /** A copy for a STREAMJOB's INSERT. An id that SET chose is for the next bare INSERT. */
    SessionState starting(StreamJob job, JobStatement.From from) {
        SessionState copy = over(base, applications);
        copy.database = job.database();
        copy.overrides.put(SettingKeys.JOB_ID.key(), "");
        copy.starting = new Starting(job.name(), job.properties(), from);
        return copy;
    }

    Optional<Starting> starting() {
        return Optional.ofNullable(starting);
    }

    boolean isReadOnly() {
        return readOnly;
    }

    String application() {
        return application;
    }

    /** Its properties went with it, so statements would else run under other settings than the user believes. */
    void requireApplication() {
        if (applications.find(application).isEmpty()) {
            throw new MillraceException(
                            "the current application, " + application + ", has been dropped by another session",
                            "Run USE APPLICATION default, or create it again.")
                    .as(SqlState.GENERAL);
        }
    }

    void useApplication(String name) {
        application = name;
    }

    /** A copy that lies over another engine's settings and catalog. */
    SessionState over(Settings otherBase, Applications otherApplications) {
        SessionState copy = new SessionState(otherBase, otherApplications, readOnly);
        copy.application = application;
        copy.overrides.putAll(overrides);
        copy.temporary.putAll(temporary);
        copy.database = database;
        return copy;
    }

    String database() {
        return database;
    }

    void use(String name) {
        database = name;
    }

    ObjectName qualify(QualifiedName name) {
        return new ObjectName(name.databaseOr(database), name.name());
    }

    /** The session's own tables and views, which the caller may change. */
    Map<ObjectName, Definition> temporary() {
        return temporary;
    }

    /** Runs some statements with settings of their own, then puts back what those keys had. */
    void with(Map<String, String> settings, Runnable statements) {
        Map<String, String> before = Map.copyOf(overrides);
        try {
            settings.forEach(this::set);
            statements.run();
        } finally {
            settings.keySet().stream()
                    .map(SessionState::keyOf)
                    .forEach(key -> overrides.compute(key, (same, now) -> before.get(key)));
        }
    }

    /** Hive's clients may say whose key it is. */
    static String keyOf(String written) {
        return written.startsWith("hiveconf:") ? written.substring("hiveconf:".length()) : written;
    }

    /** Undoes SET of a key, or of every key. */
    void reset(@Nullable String key) {
        overrides.keySet().removeIf(set -> key == null || set.equals(key));
    }

    /** The job's over the application's, over those of SET, over the engine's. Variables too. */
    Settings settings() {
        return base.with(overrides)
                .with(ofApplication())
                .with(starting().map(Starting::properties).orElse(Map.of()))
                .with(readOnly ? ReadOnly.FORCED_SETTINGS : Map.of());
    }

    /** What {@code ${name}} gives. A read-only user could else SELECT the server's passwords. */
    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(settings().values());
        if (readOnly) {
            variables.replaceAll((key, value) -> value.equals(overrides.get(key)) ? value : Secrets.mask(key, value));
        }
        return variables;
    }

    /** Returns a notice if the key is unknown or has no effect. */
    Optional<String> set(String written, String value) {
        String key = keyOf(written);
        if (readOnly) {
            ReadOnly.requireSettable(key);
        }
        Optional<String> notice = SettingKeys.check(key, value);
        overrides.put(key, value);
        if (!ofApplication().getOrDefault(key, value).equals(value)) {
            return Optional.of("The application " + application + " sets " + key + " too, and its value comes first.");
        }
        return FlinkKeys.sizesEmbeddedFlink(key) || ServerKeys.isForServer(key)
                ? Optional.of(key + " has no effect in SET. Put it in millrace.properties, or give it with --set.")
                : notice;
    }

    private Map<String, String> ofApplication() {
        return applications.find(application).map(Application::properties).orElse(Map.of());
    }
}
