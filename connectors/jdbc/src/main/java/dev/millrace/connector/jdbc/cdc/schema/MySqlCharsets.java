package dev.millrace.connector.jdbc.cdc.schema;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** MySQL's character sets, by the names that it gives them. */
public final class MySqlCharsets {
    static final String BINARY = "binary";
    static final String UNICODE = "utf8mb4";

    private static final Map<String, String> JAVA_NAMES = Map.ofEntries(
            Map.entry(UNICODE, "UTF-8"),
            Map.entry("utf8mb3", "UTF-8"),
            Map.entry(BINARY, "UTF-8"),
            Map.entry("latin1", "windows-1252"),
            Map.entry("latin7", "ISO-8859-13"),
            Map.entry("ucs2", "UTF-16BE"),
            Map.entry("utf16", "UTF-16BE"),
            Map.entry("utf16le", "UTF-16LE"),
            Map.entry("utf32", "UTF-32BE"),
            Map.entry("cp932", "windows-31j"),
            Map.entry("ujis", "EUC-JP"),
            Map.entry("eucjpms", "x-eucJP-Open"),
            Map.entry("koi8r", "KOI8-R"),
            Map.entry("koi8u", "KOI8-U"),
            Map.entry("macce", "x-MacCentralEurope"));

    private MySqlCharsets() {}

    /** Empty for the few that Java does not have. */
    public static Optional<Charset> inJava(String name) {
        String javaName = JAVA_NAMES.getOrDefault(name, name);
        return !javaName.isEmpty() && Charset.isSupported(javaName)
                ? Optional.of(Charset.forName(javaName))
                : Optional.empty();
    }

    /** Takes the name of a collation or of a character set. */
    public static String ofCollation(String name) {
        String charset = name.toLowerCase(Locale.ROOT).split("_", -1)[0];
        return charset.equals("utf8") ? "utf8mb3" : charset;
    }
}
