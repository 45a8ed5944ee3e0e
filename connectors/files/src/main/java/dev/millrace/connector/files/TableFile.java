package dev.millrace.connector.files;

import dev.millrace.connector.files.format.TextFiles;
import dev.millrace.core.error.MillraceException;
import dev.millrace.format.TextFileReader.Origin;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file that Millrace writes, known by its name at every stage. Names sort by age.
 *
 * @param table a hash of the table's name, since tables may share a directory
 * @param nonce keeps names apart even if the clock is set back
 * @param extension that of the table's format, or {@link #LOADED_TEXT}
 */
public record TableFile(long createdMicros, String table, String nonce, int subtask, String job, String extension) {
    /** The extension of another program's text that LOAD DATA brought in, which has none of Millrace's escapes. */
    static final String LOADED_TEXT = "data";

    /** What a file is at present. Hive and Spark pass over names that begin with a dot. */
    enum Stage {
        PUBLISHED("", ""),
        /** A job's rows, which Millrace's scans already read. */
        LOG(".", ".log"),
        /** What nobody reads: the rows of a statement that has not ended, or a file that is being made from a log. */
        STAGED(".", ".staged");

        private final String prefix;
        private final String suffix;

        Stage(String prefix, String suffix) {
            this.prefix = prefix;
            this.suffix = suffix;
        }
    }

    private static final String VERSION = "1";
    private static final Pattern NAME = Pattern.compile(
            "part-([0-9]{16})-([0-9a-f]{8})-([0-9a-f]{8})-(0|[1-9][0-9]{0,8})-(.+)\\.millrace([0-9]+)\\.(txt|csv|json|raw|orc|parquet|data|data\\.gz)");

    static Optional<TableFile> parse(String name, Stage stage) {
        int end = name.length() - stage.suffix.length();
        if (!name.startsWith(stage.prefix) || !name.endsWith(stage.suffix) || end < stage.prefix.length()) {
            return Optional.empty();
        }
        Matcher parts = NAME.matcher(name).region(stage.prefix.length(), end);
        if (!parts.matches()) {
            return Optional.empty();
        } else if (!parts.group(6).equals(VERSION)) {
            throw new MillraceException(name + " was written by a newer Millrace", "Use that version for this table.");
        }
        return Optional.of(new TableFile(
                Long.parseLong(parts.group(1)),
                parts.group(2),
                parts.group(3),
                Integer.parseInt(parts.group(4)),
                parts.group(5),
                parts.group(7)));
    }

    /** This name for a file that is made from a log. It takes the log's time, by which it can be found. */
    TableFile madeFrom(TableFile log) {
        return new TableFile(log.createdMicros, table, nonce, subtask, job, extension);
    }

    /** What a log and the files that are made from it have in common. */
    String lineage() {
        return createdMicros + "-" + table + "-" + job;
    }

    /** How it is read once it is published. */
    Origin origin() {
        return extension.equals(TextFiles.EXTENSION) ? Origin.MILLRACE : Origin.FOREIGN;
    }

    String name(Stage stage) {
        return String.format(
                Locale.ROOT,
                "%spart-%016d-%s-%s-%d-%s.millrace%s.%s%s",
                stage.prefix,
                createdMicros,
                table,
                nonce,
                subtask,
                job,
                VERSION,
                extension,
                stage.suffix);
    }
}
