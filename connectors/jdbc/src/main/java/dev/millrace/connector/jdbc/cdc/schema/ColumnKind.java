package dev.millrace.connector.jdbc.cdc.schema;

/** MySQL's types, with those whose values are read alike taken together. Checkpoints hold the names. */
public enum ColumnKind {
    INTEGER,
    FLOAT,
    DOUBLE,
    DECIMAL,
    BIT,
    YEAR,
    DATE,
    TIME,
    DATETIME,
    TIMESTAMP,
    /** Has no spaces at its end. */
    CHAR,
    /** VARCHAR and the TEXT types. */
    TEXT,
    /** Is filled up with zeros. */
    BINARY,
    /** VARBINARY, the BLOB types and VECTOR. */
    BYTES,
    ENUM,
    SET,
    JSON,
    GEOMETRY,
    /** Can be passed over, but not read. */
    UNKNOWN;

    public boolean hasCharset() {
        return this == CHAR || this == TEXT;
    }
}
