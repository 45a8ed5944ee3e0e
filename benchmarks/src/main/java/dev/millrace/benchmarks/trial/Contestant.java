package dev.millrace.benchmarks.trial;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** An engine under test, inside its own process. */
public interface Contestant {
    /** A job that has run to its end. */
    record Finished(Duration runTime, long checkpoints) {}

    /** Does all that comes before the job, and returns what runs it. */
    Callable<Finished> prepare(Trial trial, Path directory) throws Exception;

    /** The body of a side's {@code main}: runs the trials in the directory, and leaves their measurements there. */
    static void serve(Path directory, Callable<Contestant> start) {
        ProcessHandle.current().parent().ifPresent(parent -> {
            var unused = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
        });
        try {
            ObjectMapper json = new ObjectMapper();
            Contestant contestant = start.call();
            List<Measurement> measurements = new ArrayList<>();
            for (Trial trial : json.readValue(trialsFile(directory).toFile(), Trial[].class)) {
                Path own = Files.createDirectory(directory.resolve("trial-" + measurements.size()));
                measurements.add(measure(contestant.prepare(trial, own)));
            }
            json.writeValue(measurementsFile(directory).toFile(), measurements);
            Runtime.getRuntime().halt(0);
        } catch (Throwable e) {
            e.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        }
    }

    static Path trialsFile(Path directory) {
        return directory.resolve("trials.json");
    }

    static Path measurementsFile(Path directory) {
        return directory.resolve("measurements.json");
    }

    private static Measurement measure(Callable<Finished> job) throws Exception {
        // No run pays for the garbage of the one before.
        System.gc();
        Duration cpuBefore = cpuTime();
        Finished finished = job.call();
        return new Measurement(
                finished.runTime().toNanos() / 1e9,
                cpuTime().minus(cpuBefore).toNanos() / 1e9,
                peakResidentBytes(),
                finished.checkpoints(),
                Tally.take());
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static long peakResidentBytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        if (!Files.exists(status)) {
            return 0;
        }
        return Files.readAllLines(status).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.split("\\s+")[1]) * 1024)
                .sum();
    }
}
