package dev.millrace.connector.flink;

import dev.millrace.core.connect.Target;

/** A writer that holds no row back, and so has nothing to flush, commit or recover. */
public interface DirectWriter extends Target.Writer {
    @Override
    default boolean flushIfDue() {
        return false;
    }

    @Override
    default void flush() {}

    @Override
    default byte[] snapshot(long checkpoint) {
        return new byte[0];
    }

    @Override
    default void checkpointCompleted(long checkpoint) {}

    @Override
    default void finish() {}

    @Override
    default void close() {}
}
