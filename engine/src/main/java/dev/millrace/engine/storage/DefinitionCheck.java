package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.connector.custom.Extension;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.code.UserCode;
import dev.millrace.engine.setting.Setting;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Refuses a stream or a table that cannot work, and notes what of its definition has no effect. */
record DefinitionCheck(Resolver resolver, Connectors connectors, UserCode code) {
    private static final List<Setting<Duration>> TIME_PROPERTIES =
            List.of(SettingKeys.WATERMARK_DELAY, SettingKeys.IDLE_TIMEOUT);

    /** They describe the files that LOAD DATA reads, so a keyed table has a use for them too. */
    private static final List<String> LOAD_PROPERTIES =
            List.of("skip.header.line.count", "serialization.encoding", "millrace.bad.rows");

    void check(Definition.Stored definition, Settings settings, Consumer<String> notices) {
        Extension.of(definition).ifPresent(extension -> {
            Class<?> type = code.classOf(definition);
            if (resolver.sandbox() && extension != Extension.DECODER) {
                notices.accept("A sandbox cannot confine " + type.getName()
                        + ". It only refuses properties that name another machine.");
            }
        });
        if (!resolver.environment().isComplete(resolver.properties(definition), definition.name(), notices)) {
            return;
        }
        Definition.Stored resolved = resolver.forChecking(definition, settings);
        Connector connector = connectors.of(resolved);
        Set<String> known = new TreeSet<>(connector.knownProperties());
        known.add(StoredData.COMMENT);
        if (resolved instanceof Definition.Stream) {
            for (Setting<Duration> property : TIME_PROPERTIES) {
                Optional<Duration> unused = property.in(resolved.properties());
                known.add(property.key());
            }
        } else {
            checkPlace((Definition.Table) definition, settings, notices);
            known.addAll(LOAD_PROPERTIES);
        }
        connector.check(resolved).stream()
                .filter(key -> !known.contains(key) && definition.properties().containsKey(key))
                .forEach(key -> notices.accept(SettingKeys.unknown("property", key, known)));
    }

    private void checkPlace(Definition.Table table, Settings settings, Consumer<String> notices) {
        if (resolver.locations().isMoved(table)) {
            notices.accept("In the sandbox, " + table.name()
                    + " is read from its LOCATION until it is first written, and lives under the home from then on.");
        } else if (table.layout().kind().isKeyed()) {
            Setting<String> server = Servers.setting(table.layout().kind());
            if (table.properties().containsKey(server.key())) {
                throw new MillraceException(
                        server.key() + " is a setting, not a property of a table",
                        "SET it before the CREATE. The table then remembers its server.");
            } else if (Locations.isInHome(table)
                    && !settings.get(server).orElse("").isEmpty()) {
                notices.accept("In the sandbox, " + table.name() + " lives in the embedded store.");
            }
        }
    }
}
