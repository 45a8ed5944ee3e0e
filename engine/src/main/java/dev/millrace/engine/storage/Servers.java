package dev.millrace.engine.storage;

import dev.millrace.catalog.Definition;
import dev.millrace.catalog.TableLayout;
import dev.millrace.connector.kerberos.Kerberos;
import dev.millrace.engine.setting.Setting;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which server a keyed table goes to, and which settings a table needs to reach its own. A sandbox heeds neither the
 * script nor the home, which are production's. It admits only a server on this machine that the engine was opened with.
 *
 * @param given the settings that the engine was opened with
 */
record Servers(boolean sandbox, Settings given) {
    private static final String ELASTICSEARCH = "millrace.es.";
    private static final String HBASE = "millrace.hbase.";
    private static final String HADOOP = "millrace.hadoop.";
    private static final String HBASE_SCHEME = "hbase://";

    /** The setting that names the server of a keyed table. */
    static Setting<String> setting(TableLayout.Kind kind) {
        return kind == TableLayout.Kind.ELASTICSEARCH ? SettingKeys.ELASTICSEARCH_URL : SettingKeys.HBASE_QUORUM;
    }

    /** The server of a new keyed table, as its location, or none for the embedded store. */
    Optional<String> chosen(TableLayout.Kind kind, Settings settings) {
        return (sandbox ? given : settings)
                .get(setting(kind))
                .filter(address -> !address.isEmpty() && (!sandbox || isLoopback(kind, address)))
                .map(address -> kind == TableLayout.Kind.HBASE ? HBASE_SCHEME + address : address);
    }

    static Map<String, String> withoutHadoopSettings(Map<String, String> values) {
        Map<String, String> kept = new LinkedHashMap<>(values);
        kept.keySet().removeIf(Servers::isForHadoop);
        return kept;
    }

    /** Whether a sandbox lets a table stay on its server. */
    boolean isAdmitted(Definition.Table table) {
        TableLayout.Kind kind = table.layout().kind();
        return kind.isKeyed() && chosen(kind, given).equals(Optional.of(table.location()));
    }

    /** The settings that say how to reach a table, such as a password. The table's own properties lie over them. */
    Map<String, String> withAccess(Definition.Table table, Map<String, String> properties, Settings settings) {
        List<String> prefixes = switch (table.layout().kind()) {
            case ELASTICSEARCH -> List.of(ELASTICSEARCH);
            case HBASE -> List.of(HBASE, HADOOP);
            case TEXT, ORC, PARQUET -> List.of(HADOOP);
        };
        Map<String, String> merged = new LinkedHashMap<>();
        if (sandbox ? isAdmitted(table) : areMeantFor(table, settings)) {
            merged.putAll((sandbox ? given : settings).values());
            merged.keySet().removeIf(key -> prefixes.stream().noneMatch(key::startsWith));
        }
        if (!sandbox && prefixes.contains(HADOOP) && areMeantFor(table, settings)) {
            merged.putAll(Kerberos.among(settings.values()));
        }
        properties.forEach((key, value) -> {
            // These can make a client connect elsewhere than the table's location says.
            String lowerCase = key.toLowerCase(Locale.ROOT);
            if (!sandbox || !(lowerCase.startsWith(HBASE) || isForHadoop(key))) {
                merged.put(key, value);
            }
        });
        return merged;
    }

    /** Settings that name one server hold its password, which another server must not be sent. */
    private boolean areMeantFor(Definition.Table table, Settings settings) {
        TableLayout.Kind kind = table.layout().kind();
        return !kind.isKeyed()
                || (!Locations.isInHome(table)
                        && chosen(kind, settings).map(table.location()::equals).orElse(true));
    }

    private static boolean isForHadoop(String key) {
        String lowerCase = key.toLowerCase(Locale.ROOT);
        return lowerCase.startsWith(HADOOP) || Kerberos.KEYS.contains(lowerCase);
    }

    private static boolean isLoopback(TableLayout.Kind kind, String address) {
        return kind == TableLayout.Kind.HBASE
                ? Stream.of(address.split(":?/", 2)[0].split(",", -1))
                        .map(String::strip)
                        .allMatch(Sandbox::isLoopback)
                : Sandbox.isLoopback(address);
    }
}
