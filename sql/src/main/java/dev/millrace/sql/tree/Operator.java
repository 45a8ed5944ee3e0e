package dev.millrace.sql.tree;

/** The operators, each standing for all of its spellings. */
public enum Operator {
    /** Two or more operands. */
    OR,
    /** Two or more operands. */
    AND,
    NOT,
    EQUAL,
    NULL_SAFE_EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    IS_NULL,
    /** The value, the lower bound and the upper bound. */
    BETWEEN,
    /** The value, then the list. */
    IN,
    LIKE,
    RLIKE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    INTEGER_DIVIDE,
    REMAINDER,
    NEGATE,
    /** Two or more operands. */
    CONCATENATE,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    BIT_NOT,
    /** The array or map, then the index or key. */
    SUBSCRIPT,
    /** Pairs of a condition and its result, then any ELSE. */
    CASE,
    /** The value, then pairs of a candidate and its result, then any ELSE. */
    CASE_OF_VALUE
}
