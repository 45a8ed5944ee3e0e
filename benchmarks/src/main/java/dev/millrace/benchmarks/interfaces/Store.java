package dev.millrace.benchmarks.interfaces;

/** The targets that keep their rows. Each is written, and then read back into a checksum by whoever wrote it. */
enum Store {
    TOPIC,
    TEXT,
    ORC,
    /** Stock Flink's class path has no Parquet, so it writes and reads ORC in its place. */
    PARQUET,
    /** The embedded keyed table, which is read back by lookups. Its rival is a bare client of SQLite. */
    KEYED,
    /** Upserts through the connector {@code jdbc}. */
    MYSQL
}
