package dev.millrace.flinksql.plan;

/**
 * Which of Flink's nodes a release runs on our operators. Ours cannot read the state of Flink's, so a job keeps the
 * repertoire of the release that began it. Each includes those before it.
 */
enum Repertoire {
    /** Joins, and TUMBLE, HOP and CUMULATE on a scan. */
    JOINS,
    SESSIONS,
    /**
     * GROUP BY with no window, top-N, deduplication and upsert tables. Also LATERAL TABLE, UNNEST, and the windows that
     * {@link Windows} and {@link JobTime} name.
     */
    CHANGELOGS,
    /** One stream for the uses of a table that pick different columns, or of which only some have a window. */
    SHARED_SCANS;

    static final Repertoire LATEST = SHARED_SCANS;

    boolean includes(Repertoire other) {
        return compareTo(other) >= 0;
    }
}
