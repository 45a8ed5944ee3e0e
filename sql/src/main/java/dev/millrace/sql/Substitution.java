package dev.millrace.sql;

/** The text that a parser is given in place of a script's characters from {@code start} up to {@code end}. */
record Substitution(int start, int end, String value) {}
