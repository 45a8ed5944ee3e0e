package dev.millrace.cli.soak;

import dev.millrace.cli.Millrace;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** One {@code millrace run} of the script in a child process, watched from outside through its checkpoint directories. */
final class Run implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final long POLL_MILLIS = 50;
    /** Short enough to get between a checkpoint and its commit. */
    private static final long QUICK_POLL_MILLIS = 1;

    private final Site site;
    private final Path output;
    private final Set<Path> earlierSubmissions;
    private final Process process;
    private final long startNanos = System.nanoTime();
    /** When each submission was first seen to have a complete checkpoint. */
    private final Map<Path, Duration> progress = new LinkedHashMap<>();

    Run(Site site, String brokers, int number, int parallelism) throws IOException {
        this.site = site;
        output = site.directory().resolve("run-" + number + ".txt");
        earlierSubmissions = site.jobs().stream().flatMap(Site::submissions).collect(Collectors.toSet());
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.add("-Djava.io.tmpdir=" + Files.createDirectories(site.temporary()));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Millrace.class.getName()));
        command.addAll(
                List.of("run", site.script().toString(), "--home", site.home().toString()));
        command.addAll(List.of("--set", "kafka.broker.list=" + brokers, "--set", "parallelism.default=" + parallelism));
        process = new ProcessBuilder(command)
                .directory(site.directory().toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    void awaitSubmissions(int jobs) throws InterruptedException {
        await("start its jobs", POLL_MILLIS, () -> submissions().size() >= jobs);
    }

    /** Waits until every job has completed a checkpoint. */
    void awaitProgress() throws InterruptedException {
        await("checkpoint every job", POLL_MILLIS, () -> noteProgress() == SoakJob.values().length);
    }

    /** Waits until one of the running jobs begins another checkpoint, or completes one. */
    void awaitCheckpoint(int job, boolean complete) throws InterruptedException {
        Path submission = submissions().get(job);
        List<Path> earlier = Site.snapshots(submission).toList();
        await(
                "take another checkpoint",
                QUICK_POLL_MILLIS,
                () -> Site.snapshots(submission)
                        .anyMatch(snapshot -> !earlier.contains(snapshot) && (!complete || Site.isComplete(snapshot))));
    }

    /** For each job that has completed a checkpoint, how long after the process's start that was seen, soonest first. */
    List<Duration> progress() {
        noteProgress();
        return List.copyOf(progress.values());
    }

    /** Nothing but the kills disturbs the jobs, so one that fails and restarts within its process is a fault. */
    List<String> restarts() throws IOException {
        return Files.readAllLines(output).stream()
                .filter(line -> line.contains("after a failure"))
                .toList();
    }

    /** Sends SIGTERM. */
    void askToStop() {
        process.destroy();
    }

    void stop() throws InterruptedException {
        askToStop();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            throw failure("did not stop cleanly");
        }
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw failure("ended by itself, with status " + process.exitValue());
        }
    }

    /** Sends SIGKILL, and waits for the end. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private List<Path> submissions() {
        return site.jobs().stream()
                .flatMap(Site::submissions)
                .filter(submission -> !earlierSubmissions.contains(submission))
                .toList();
    }

    private int noteProgress() {
        for (Path submission : submissions()) {
            if (Site.snapshots(submission).anyMatch(Site::isComplete)) {
                progress.putIfAbsent(submission, age());
            }
        }
        return progress.size();
    }

    private Duration age() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private void await(String goal, long pauseMillis, BooleanSupplier reached) throws InterruptedException {
        while (!reached.getAsBoolean()) {
            requireAlive();
            if (age().compareTo(PATIENCE) > 0) {
                throw failure("did not " + goal + " within " + PATIENCE.toMinutes() + " minutes");
            }
            Thread.sleep(pauseMillis);
        }
    }

    private MillraceException failure(String what) {
        try {
            return new MillraceException(
                    "millrace run " + what,
                    "It said:\n" + Files.readString(output).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
