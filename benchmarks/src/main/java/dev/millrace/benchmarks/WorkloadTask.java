package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A workload, with what both sides are given for it. */
record WorkloadTask(Workload workload, Shape shape, Duration checkpointInterval) implements Task {
    /** With RocksDB's memory and the JVM's own, the process holds about 1.5 GB. */
    private static final int LARGE_JOIN_HEAP_MEGABYTES = 600;

    /** The range of {@code over}, the rows that wait for the watermark, and as much again while partitions drift apart. */
    private static final long OVER_KEPT_SECONDS = 130;

    private static final long LARGE_JOIN_WARM_UP_ROWS = 500_000;

    @Override
    public String name() {
        return workload.toString();
    }

    @Override
    public int heapMegabytes() {
        if (workload == Workload.LARGE_JOIN) {
            return LARGE_JOIN_HEAP_MEGABYTES;
        }
        long keptRows = workload.keepsEveryRowOnHeap() ? shape.rows() : 0;
        if (workload == Workload.OVER) {
            keptRows = Math.min(shape.rows(), OVER_KEPT_SECONDS * shape.rowsPerSecond());
        }
        return Side.heapMegabytesToKeep(keptRows);
    }

    /** The same task, unless that takes many minutes. */
    @Override
    public Task warmUp() {
        return workload == Workload.LARGE_JOIN && shape.rows() > LARGE_JOIN_WARM_UP_ROWS
                ? new WorkloadTask(workload, shape.withRows(LARGE_JOIN_WARM_UP_ROWS), checkpointInterval)
                : this;
    }

    @Override
    public void load(Benchmark benchmark) throws IOException {
        for (Source source : workload.sources) {
            benchmark.load(source.topic(shape), source.rows(shape), row -> source.line(shape, row));
        }
        if (workload.readsMySql()) {
            Products products = new Products(shape);
            benchmark.loadTable(products.table(), products.rows(), products::create);
        }
    }

    @Override
    public Trial trial(Side side, Places places) {
        return side == Side.MILLRACE ? MillraceScript.of(this, places) : FlinkScript.of(this, places);
    }

    @Override
    public Checksum output(Path results, Checksum tallied) throws IOException {
        return workload == Workload.ETL_ORC ? OrcChecksum.of(results) : tallied;
    }
}
