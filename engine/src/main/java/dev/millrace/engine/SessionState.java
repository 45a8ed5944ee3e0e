package dev.millrace.engine;

import org.jspecify.annotations.Nullable;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.Database;
import dev.millrace.catalog.ObjectName;
import dev.millrace.engine.setting.FlinkKeys;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import dev.millrace.sql.tree.QualifiedName;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What USE, SET and CREATE TEMPORARY have done in a session. */
final class SessionState {
    private final Settings base;
    private final Map<String, String> overrides = new HashMap<>();
    private final Map<ObjectName, Definition> temporary = new HashMap<>();
    private String database = Database.DEFAULT;

    SessionState(Settings base) {
        this.base = base;
    }

    /** A copy that lies over another engine's settings. */
    SessionState over(Settings otherBase) {
        SessionState copy = new SessionState(otherBase);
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

    /** Undoes SET of a key, or of every key. */
    void reset(@Nullable String key) {
        overrides.keySet().removeIf(set -> key == null || set.equals(key));
    }

    /** Variables too. */
    Settings settings() {
        return base.with(overrides);
    }

    /** Returns a notice if the key is unknown or has no effect. */
    Optional<String> set(String written, String value) {
        String key = written.startsWith("hiveconf:") ? written.substring("hiveconf:".length()) : written;
        Optional<String> notice = SettingKeys.check(key, value);
        overrides.put(key, value);
        return FlinkKeys.sizesEmbeddedFlink(key)
                ? Optional.of(key + " has no effect in SET. Put it in millrace.properties, or give it with --set.")
                : notice;
    }
}
