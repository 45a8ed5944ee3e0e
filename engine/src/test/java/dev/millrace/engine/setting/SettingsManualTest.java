package dev.millrace.engine.setting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.connector.Connector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual to the keys that SET and TBLPROPERTIES know. Flink's and Kafka's own are in their manuals. */
class SettingsManualTest {
    private static final Pattern DOTTED_WORD = Pattern.compile("(?<![\\w./-])[a-z][\\w-]*(\\.[\\w*-]+)+");

    /** How the keys of Millrace, Slipstream and Flink's jobs begin. A family, such as one that ends in K, does not match. */
    private static final Pattern KEY = Pattern.compile(
            "(millrace|morphling|streamsql|stream|stargate|ngmr|transwarp|execution|pipeline|table\\.exec|security\\.kerberos)"
                    + "\\.[a-z.-]+");

    /** Any key that begins so is passed on to a client. */
    private static final Pattern PASSED_ON =
            Pattern.compile("(millrace\\.(hadoop|hbase)|transwarp\\.(consumer|producer))\\b.*");

    private static final Set<String> NO_KEYS = Set.of("millrace.properties", "millrace.log", "millrace.service");

    @Test
    void everyKeyIsDocumented() throws IOException {
        Set<String> keys = knownKeys();
        keys.removeAll(FlinkKeys.keys());
        keys.removeIf(key -> key.matches("transwarp\\.(consumer|producer)\\..*") || !key.contains("."));
        keys.removeAll(dottedWordsOfTheManual());
        assertThat(keys).as("keys that no page names").isEmpty();
    }

    @Test
    void everyDocumentedKeyExists() throws IOException {
        Set<String> keys = dottedWordsOfTheManual();
        keys.removeIf(KEY.asMatchPredicate().negate().or(PASSED_ON.asMatchPredicate()));
        assertThat(keys).isNotEmpty();
        keys.removeAll(NO_KEYS);
        keys.removeAll(knownKeys());
        assertThat(keys).as("keys that nothing reads").isEmpty();
    }

    @Test
    void anOlderNameOfFlinksGetsThePresentOne() {
        assertThat(SettingKeys.check("state.checkpoints.dir", "/data"))
                .contains("state.checkpoints.dir has no effect: Flink now calls it execution.checkpointing.dir.");
        assertThat(SettingKeys.check("state.backend", "rocksdb"))
                .contains("state.backend has no effect: Flink now calls it state.backend.type.");
    }

    private static Set<String> knownKeys() {
        Set<String> keys = new TreeSet<>(SettingKeys.keys());
        ServerKeys.ALL.forEach(setting -> keys.add(setting.key()));
        ServiceLoader.load(Connector.class).forEach(connector -> keys.addAll(connector.knownProperties()));
        return keys;
    }

    private static Set<String> dottedWordsOfTheManual() throws IOException {
        Set<String> words = new TreeSet<>();
        try (Stream<Path> files = Files.list(Path.of("../docs"))) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                DOTTED_WORD
                        .matcher(Files.readString(page))
                        .results()
                        .map(MatchResult::group)
                        .forEach(words::add);
            }
        }
        return words;
    }
}
