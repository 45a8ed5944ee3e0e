package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.error.MillraceException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The options that Flink CDC passes on to Debezium. A few are honoured, tuning is noted, and the rest are refused. */
final class DebeziumOptions {
    private static final String PREFIX = "debezium.";
    private static final String BINARY = PREFIX + "binary.handling.mode";
    private static final String SKIPPED = PREFIX + "skipped.operations";
    private static final String SSL = PREFIX + "database.ssl.mode";
    private static final String SNAPSHOT = PREFIX + "snapshot.mode";

    /** Those that change no row, or only the way in which Debezium would carry a value to Flink. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(max|min|poll|connect|heartbeat|binlog|offset|errors|retriable|database\\.history|schema\\.history)\\..*"
                    + "|snapshot\\.(locking\\.mode|lock\\.timeout\\.ms|fetch\\.size|delay\\.ms|max\\.threads)"
                    + "|(decimal|bigint\\.unsigned|inconsistent\\.schema|event\\.\\w+\\.failure)\\.handling\\.mode"
                    + "|include\\.(schema\\.changes|query)|tombstones\\.on\\.delete|database\\.server\\.name|name"
                    + "|database\\.(allowPublicKeyRetrieval|useUnicode|characterEncoding|tinyInt1isBit)");

    private final DeclaredTable table;
    private final WithOptions options;

    DebeziumOptions(DeclaredTable table, WithOptions options) {
        this.table = table;
        this.options = options;
    }

    String binaryMode() {
        return options.choice(BINARY, List.of("bytes", "none", "base64", "hex"));
    }

    boolean skipsTruncates() {
        return options.choice(SKIPPED, List.of("none", "t")).equals("t");
    }

    /** As the JDBC driver spells it. */
    Optional<String> sslMode() {
        String mode = options.choice(SSL, List.of("preferred", "disabled", "required", "verify_ca", "verify_identity"));
        return options.text(SSL).map(unused -> mode.toUpperCase(Locale.ROOT));
    }

    void checkOthers(Consumer<String> notices) {
        if (!options.text(SNAPSHOT).orElse("initial").equals("initial")) {
            throw options.wrong(SNAPSHOT, "Say where to start with 'scan.startup.mode', such as 'latest-offset'.");
        }
        for (String key : new TreeSet<>(table.options().keySet())) {
            if (!key.startsWith(PREFIX)
                    || Set.of(BINARY, SKIPPED, SSL, SNAPSHOT).contains(key)) {
                continue;
            }
            if (!HARMLESS.matcher(key.substring(PREFIX.length())).matches()) {
                throw new MillraceException(
                        "'" + key + "' of " + table.name() + " is not supported, and may change the results",
                        "Millrace does not run Debezium. Remove the option; a connection's settings go in 'jdbc.properties.*'.");
            }
            options.noteIgnored(key, "Millrace does not run Debezium", notices);
        }
    }
}
