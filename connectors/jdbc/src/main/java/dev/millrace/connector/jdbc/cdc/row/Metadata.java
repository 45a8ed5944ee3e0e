package dev.millrace.connector.jdbc.cdc.row;

import java.util.Locale;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

/** What a METADATA column may name. */
public enum Metadata {
    DATABASE_NAME,
    TABLE_NAME,
    OP_TS,
    ROW_KIND;

    public static Metadata of(String key) {
        return valueOf(key.toUpperCase(Locale.ROOT));
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public LogicalType type() {
        return this == OP_TS ? new LocalZonedTimestampType(false, 3) : VarCharType.STRING_TYPE.copy(false);
    }
}
