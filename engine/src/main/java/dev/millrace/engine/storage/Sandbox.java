package dev.millrace.engine.storage;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules that keep a script on this machine. They go by the text of an address, and never look a name up. */
public final class Sandbox {
    private static final Pattern LOOPBACK = Pattern.compile(
            "(?:[a-z][\\w+.-]*://)?(?:localhost|127(?:\\.(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1])(?::\\d+)?(?:/.*)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern KAFKA_ACCESS = Pattern.compile(
            "kafka\\.(?:broker\\.list|zookeeper)|transwarp\\.stream\\.kafka\\..*"
                    + "|(?:transwarp\\.(?:consumer|producer)|properties)\\.(?:bootstrap|security|sasl|ssl|config\\.providers)\\b.*",
            Pattern.CASE_INSENSITIVE);

    private Sandbox() {}

    public static boolean isLoopback(String address) {
        return address.equals("::1") || LOOPBACK.matcher(address).matches();
    }

    /** {@code role} says what the address is, such as "the Flink cluster". */
    public static void requireLoopback(String address, String role) {
        if (!isLoopback(address)) {
            throw new MillraceException(
                    role + ", " + Secrets.maskText(address) + ", is outside the sandbox",
                    "A sandbox reaches only this machine. Use a local address, or run without --sandbox.");
        }
    }

    /** A stream's properties, or a Flink SQL table's options, without its brokers' addresses and the credentials for them. */
    static Map<String, String> withoutKafkaAccess(Map<String, String> properties) {
        Map<String, String> kept = new LinkedHashMap<>(properties);
        kept.keySet().removeIf(key -> KAFKA_ACCESS.matcher(key).matches());
        return kept;
    }
}
