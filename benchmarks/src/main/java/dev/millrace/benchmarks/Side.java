package dev.millrace.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.benchmarks.trial.Contestant;
import dev.millrace.benchmarks.trial.Measurement;
import dev.millrace.benchmarks.trial.Trial;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One of the contestants, seen from outside. Each gets a JVM with the same options and a class path of its own. */
public enum Side {
    MILLRACE("Millrace", "dev.millrace.benchmarks.millrace.MillraceContestant"),
    FLINK("Flink SQL", "dev.millrace.benchmarks.flink.FlinkContestant"),
    BARE_CLIENT("bare client", "dev.millrace.benchmarks.store.BareClientContestant");

    static final int PARALLELISM = 2;
    static final String COLLECTOR = "-XX:+UseParallelGC";
    public static final int USUAL_HEAP_MEGABYTES = 1024;

    /** About twice what a row takes in Flink's heap state, so that it is not timed collecting garbage. */
    private static final long HEAP_BYTES_PER_KEPT_ROW = 1000;

    /** Flink's runtime, which both sides use, reflects on these. */
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.lang",
            "java.nio",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "sun.nio.ch");

    private final String title;
    private final String mainClass;

    Side(String title, String mainClass) {
        this.title = title;
        this.mainClass = mainClass;
    }

    static int heapMegabytesToKeep(long rows) {
        return USUAL_HEAP_MEGABYTES + (int) ((rows * HEAP_BYTES_PER_KEPT_ROW) >> 20);
    }

    /** Runs the trials in order, in one new JVM that works in the given empty directory. */
    List<Measurement> run(List<Trial> trials, int heapMegabytes, Path directory)
            throws IOException, InterruptedException {
        ObjectMapper json = new ObjectMapper();
        json.writerWithDefaultPrettyPrinter()
                .writeValue(Contestant.trialsFile(directory).toFile(), trials);
        Path log = directory.resolve("log");
        Process process = new ProcessBuilder(command(heapMegabytes, directory))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (process.waitFor() != 0) {
                throw new MillraceException(
                        title + " failed: " + lastCause(log),
                        "Its log is " + log + ", which stays if you run with --home DIR.");
            }
        } finally {
            process.destroyForcibly();
        }
        return List.of(json.readValue(Contestant.measurementsFile(directory).toFile(), Measurement[].class));
    }

    boolean takesCheckpoints() {
        return this != BARE_CLIENT;
    }

    @Override
    public String toString() {
        return title;
    }

    private List<String> command(int heapMegabytes, Path directory) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx" + heapMegabytes + "m", COLLECTOR));
        OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + directory,
                "-Dmillrace.bench.log=warn"));
        command.addAll(List.of("-cp", classPath(), mainClass, directory.toString()));
        return command;
    }

    private String classPath() throws IOException {
        return this == FLINK ? ClassPaths.stockFlink() : ClassPaths.millrace();
    }

    /** A log ends with the stack trace of the failure, whose last unindented line is the root cause. */
    private static String lastCause(Path log) throws IOException {
        return Files.readAllLines(log).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                .reduce((earlier, later) -> later)
                .orElse("its process was killed");
    }
}
