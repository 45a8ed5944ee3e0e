package dev.millrace.benchmarks.scale;

/** Something that a server could leak. */
enum Resource {
    HEAP("Heap after a collection, MiB", 4),
    RESIDENT("Resident memory, MiB", 16),
    METASPACE("Metaspace, MiB", 2),
    THREADS("Threads", 5),
    FILE_HANDLES("File handles", 10),
    DISK("Disk apart from results and logs, MiB", 8);

    private static final double RELATIVE_NOISE = 0.03;

    final String label;
    private final double noise;

    Resource(String label, double noise) {
        this.label = label;
        this.noise = noise;
    }

    /** Whether the later figure is higher by more than what comes and goes in a healthy server. */
    boolean grows(double earlier, double later) {
        return later - earlier > Math.max(noise, earlier * RELATIVE_NOISE);
    }
}
