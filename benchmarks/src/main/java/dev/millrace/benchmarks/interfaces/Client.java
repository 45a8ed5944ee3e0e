package dev.millrace.benchmarks.interfaces;

/** The ways in which a user gets the rows of a table. */
enum Client {
    /** {@code run} on a new home, into a pipe. Its time includes starting the process. */
    RUN_TABLE,
    RUN_CSV,
    RUN_JSON,
    /** {@code run --format csv} on the home of a running server. */
    RUN_ATTACHED,
    /** {@code run --format csv} of a SELECT that runs as a Flink job, as one on streams does. */
    RUN_JOB,
    /** On a pseudo-terminal and a new home, from its launch until it exits. */
    SHELL,
    /** Hive's driver with its default fetch size, reading every value. */
    JDBC,
    /** The API gives only a result's first rows, so it is asked for the top ones, which reads them all. */
    CONSOLE
}
