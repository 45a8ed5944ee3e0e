package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A query that Millrace and Flink both run, with what both are given for it. */
interface Task {
    String name();

    Shape shape();

    Duration checkpointInterval();

    int heapMegabytes();

    /** What runs, unmeasured, before it. */
    Task warmUp();

    /** Puts its input where both sides will read it. */
    void load(Benchmark benchmark) throws IOException;

    Trial trial(Side side, Places places);

    /** That of the files in {@link Places#results}, if it writes any, and else what the sink has tallied. */
    Checksum output(Path results, Checksum tallied) throws IOException;
}
