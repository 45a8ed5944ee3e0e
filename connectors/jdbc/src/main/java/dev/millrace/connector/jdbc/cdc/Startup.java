package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.flink.WithOptions;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What a job reads first, from {@code scan.startup.mode} and the options that go with it. */
sealed interface Startup {
    String FILE = "scan.startup.specific-offset.file";
    String POSITION = "scan.startup.specific-offset.pos";
    String GTIDS = "scan.startup.specific-offset.gtid-set";
    String TIME = "scan.startup.timestamp-millis";

    /** The modes that need no other option. */
    enum Plain implements Startup {
        /** The tables' rows, and then their changes. */
        INITIAL,
        /** Their rows only. */
        SNAPSHOT,
        EARLIEST,
        LATEST
    }

    record At(Place place) implements Startup {}

    record AfterGtids(String gtids) implements Startup {}

    record AtTime(long epochSeconds) implements Startup {}

    default boolean takesSnapshot() {
        return this == Plain.INITIAL || this == Plain.SNAPSHOT;
    }

    static Startup parse(WithOptions options, Consumer<String> notices) {
        String mode = options.choice(
                "scan.startup.mode",
                List.of("initial", "snapshot", "earliest-offset", "latest-offset", "specific-offset", "timestamp"));
        for (String key :
                List.of("scan.startup.specific-offset.skip-events", "scan.startup.specific-offset.skip-rows")) {
            if (options.whole(key, 0, Long.MAX_VALUE).orElse(0L) > 0) {
                throw options.wrong(key, "Millrace starts only where a transaction does. Give the position of one.");
            }
        }
        for (String key : List.of(FILE, POSITION, GTIDS, TIME)) {
            String neededMode = key.equals(TIME) ? "timestamp" : "specific-offset";
            if (!mode.equals(neededMode)) {
                options.noteIgnored(key, "'scan.startup.mode' is not '" + neededMode + "'", notices);
            }
        }
        return switch (mode) {
            case "snapshot" -> Plain.SNAPSHOT;
            case "earliest-offset" -> Plain.EARLIEST;
            case "latest-offset" -> Plain.LATEST;
            case "specific-offset" -> specific(options, notices);
            case "timestamp" -> new AtTime(whole(options, TIME, Long.MAX_VALUE) / 1000);
            default -> Plain.INITIAL;
        };
    }

    private static Startup specific(WithOptions options, Consumer<String> notices) {
        Optional<String> gtids = options.text(GTIDS);
        if (gtids.isPresent()) {
            List.of(FILE, POSITION)
                    .forEach(key -> options.noteIgnored(key, "the GTID set says where to start", notices));
            return new AfterGtids(gtids.get().strip());
        }
        String file = options.required(FILE).strip();
        if (!file.matches(".+\\.\\d{1,10}")) {
            throw options.wrong(FILE, "Set it to a name that SHOW BINARY LOGS gives, such as 'binlog.000012'.");
        }
        return new At(new Place(
                file,
                Math.max(
                        whole(options, POSITION, (1L << 32) - 1),
                        Place.startOf(file).offset())));
    }

    private static long whole(WithOptions options, String key, long most) {
        options.required(key);
        return options.whole(key, 0, most).orElseThrow();
    }
}
