package dev.millrace.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.catalog.Database;
import dev.millrace.catalog.Definition;
import dev.millrace.catalog.ObjectName;
import dev.millrace.catalog.TableLayout;
import dev.millrace.core.error.MillraceException;
import dev.millrace.engine.setting.SettingKeys;
import dev.millrace.engine.setting.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Where tables' rows are. The catalog holds a server or a LOCATION in full, and a place in the home relative to it, so
 * that a home can be moved.
 */
public final class Locations {
    private static final int LONGEST_FILE_NAME = 120;
    private static final Pattern URL = Pattern.compile("[a-zA-Z][\\w+.-]+:/.*", Pattern.DOTALL);

    private final Path home;
    private final boolean sandbox;
    private final Servers servers;

    Locations(Path home, boolean sandbox, Servers servers) {
        this.home = home;
        this.sandbox = sandbox;
        this.servers = servers;
    }

    static String inWarehouse(ObjectName table) {
        return "warehouse/" + inDatabase(table);
    }

    /** A LOCATION clause as it is stored: a relative path would mean something else in the next process. */
    public static String declared(String location) {
        if (location.isBlank()) {
            throw new MillraceException("the LOCATION is empty", "Name a directory, or leave LOCATION out.");
        }
        try {
            return URL.matcher(location).matches()
                    ? location
                    : Path.of(location).toAbsolutePath().normalize().toString();
        } catch (java.nio.file.InvalidPathException e) {
            throw new MillraceException(null, "the LOCATION is not a path: " + e.getReason(), null, e);
        }
    }

    public static boolean isInHome(Definition.Table table) {
        return !URL.matcher(table.location()).matches()
                && !Path.of(table.location()).isAbsolute();
    }

    /** Whether a location is a URL of something other than this machine's files. */
    static boolean isRemote(String location) {
        return URL.matcher(location).matches() && !location.startsWith("file:");
    }

    /** Where a new table goes if it names no LOCATION. */
    String choose(ObjectName table, TableLayout.Kind kind, Settings settings) {
        if (kind.isKeyed()) {
            return servers.chosen(kind, settings).orElse("keyed/" + inDatabase(table));
        }
        // Hive keeps the tables of the default database at the top of its warehouse.
        String directory = table.database().equals(Database.DEFAULT) ? fileName(table.name()) : inDatabase(table);
        return settings.get(SettingKeys.WAREHOUSE)
                .or(() -> settings.get(SettingKeys.HIVE_WAREHOUSE))
                .filter(warehouse -> !warehouse.isEmpty() && !sandbox)
                // In a file: URL, the escapes of a table's name would be undone.
                .map(warehouse -> declared(warehouse.replaceFirst("^file:/+", "/")))
                .map(warehouse -> warehouse + (warehouse.endsWith("/") ? "" : "/") + directory)
                .orElse(inWarehouse(table));
    }

    /** In a sandbox a LOCATION is read where it is, until something writes to it. */
    String forReading(Definition.Table table) {
        if (!isMoved(table) || table.layout().kind().isKeyed() || Files.isDirectory(underHome(table))) {
            return forWriting(table);
        }
        if (isRemote(table.location())) {
            Sandbox.requireLoopback(table.location(), "the LOCATION of " + table.name());
        }
        return table.location();
    }

    String forWriting(Definition.Table table) {
        return isInHome(table) || isMoved(table) ? underHome(table).toString() : table.location();
    }

    /** Whether the sandbox puts a table's writes under the home. */
    boolean isMoved(Definition.Table table) {
        return sandbox && !isInHome(table) && !servers.isAdmitted(table);
    }

    private Path underHome(Definition.Table table) {
        if (isInHome(table)) {
            return home.resolve(table.location());
        }
        String place = table.layout().kind().isKeyed() ? table.location() + "/" + table.name() : table.location();
        return standIn(place);
    }

    /** Where a sandbox keeps what is written to a place outside the home. */
    Path standIn(String place) {
        return home.resolve("sandbox").resolve(fileName(place));
    }

    private static String inDatabase(ObjectName table) {
        return fileName(table.database()) + ".db/" + fileName(table.name());
    }

    /** Different for different names, also where the file system ignores case or the locale knows only ASCII. */
    private static String fileName(String name) {
        StringBuilder safe = new StringBuilder();
        for (byte each : name.getBytes(UTF_8)) {
            boolean plain = (each >= 'a' && each <= 'z') || (each >= '0' && each <= '9') || each == '_';
            safe.append(plain ? Character.toString(each) : "%" + HexFormat.of().toHexDigits(each));
        }
        return safe.length() <= LONGEST_FILE_NAME
                ? safe.toString()
                : safe.substring(0, LONGEST_FILE_NAME) + "-" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }
}
