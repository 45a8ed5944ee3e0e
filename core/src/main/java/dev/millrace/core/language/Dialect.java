package dev.millrace.core.language;

/** The rules by which a statement is read, and its expressions evaluated. The catalog stores these names. */
public enum Dialect {
    SLIPSTREAM,
    FLINK
}
