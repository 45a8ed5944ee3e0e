package dev.millrace.connector.jdbc.cdc.binlog;

/**
 * One event of the binlog.
 *
 * @param seconds since the epoch, when its statement began
 * @param serverId of the server that first logged it
 * @param body without the header and the checksum
 * @param length of the body, whose array may be longer
 * @param start where it begins
 * @param end up to where the binlog has been read with it. Inside a compressed transaction, that is its start
 */
public record Event(Type type, long seconds, long serverId, byte[] body, int length, Place start, Place end) {
    /** The types that matter here. */
    public enum Type {
        /** Begins a file, and is repeated at the start of each connection. */
        FORMAT,
        ROTATE,
        HEARTBEAT,
        /** A GTID, or the event in its place. One comes before every transaction and every DDL statement. */
        TRANSACTION,
        QUERY,
        LOAD_QUERY,
        TABLE_MAP,
        WRITE_ROWS,
        UPDATE_ROWS,
        DELETE_ROWS,
        PARTIAL_UPDATE_ROWS,
        /** Rows in the format of MySQL 5.5. */
        OLD_ROWS,
        XA_PREPARE,
        INCIDENT,
        /** Follows the events that it held. */
        COMPRESSED,
        /** Is not the server's: it marks where a connection ended. */
        CLOSED,
        OTHER;

        static Type of(int code) {
            return switch (code) {
                case 2 -> QUERY;
                case 4 -> ROTATE;
                case 15 -> FORMAT;
                case 18 -> LOAD_QUERY;
                case 19 -> TABLE_MAP;
                case 23, 24, 25 -> OLD_ROWS;
                case 26 -> INCIDENT;
                case 27 -> HEARTBEAT;
                case 30 -> WRITE_ROWS;
                case 31 -> UPDATE_ROWS;
                case 32 -> DELETE_ROWS;
                case 33, 34, 42 -> TRANSACTION;
                case 38 -> XA_PREPARE;
                case 39 -> PARTIAL_UPDATE_ROWS;
                case 40 -> COMPRESSED;
                default -> OTHER;
            };
        }
    }

    Fields fields() {
        return new Fields(body, length);
    }

    /** Of a FORMAT event: what tells its file from one of the same name on another server, or after a reset. */
    public long fileStamp() {
        return serverId << Integer.SIZE | seconds;
    }
}
