package dev.millrace.benchmarks.scale;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;

/** A way in which work can grow. The work of each of its steps is at most in proportion to the size. */
enum Dimension {
    ROWS(500_000, StreamSteps::rows),
    KEYS(300_000, StreamSteps::keys),
    STATE(100_000, StreamSteps::state),
    KAFKA_PARTITIONS(64, StreamSteps::partitions),
    FILES(1000, TableSteps::files),
    TABLE_PARTITIONS(1000, TableSteps::partitions),
    TABLES(500, TableSteps::tables),
    JOBS(5, JobSteps::jobs),
    IDLE_JOBS(5, JobSteps::idleJobs);

    interface Steps {
        void run(Trial trial) throws IOException, SQLException, InterruptedException;
    }

    final int smallSize;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
    final Steps steps;

    Dimension(int smallSize, Steps steps) {
        this.smallSize = smallSize;
        this.steps = steps;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
