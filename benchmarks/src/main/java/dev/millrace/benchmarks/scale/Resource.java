package dev.millrace.benchmarks.scale;

/** Something that a server could leak. */
enum Resource {
    HEAP("Heap after a collection, MiB", 4),
    RESIDENT("Resident memory, MiB", 16),
    CLASSES("Loaded classes", 50),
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
        // Nearly all classes are loaded once and for all, so a share of them would hide a leak.
        return later - earlier > Math.max(noise, this == CLASSES ? 0 : earlier * RELATIVE_NOISE);
    }
}
