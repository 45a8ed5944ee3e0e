package dev.millrace.benchmarks.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.benchmarks.server.BenchServer;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code millrace bench endurance}. It exits with 1 if a resource grows, or a job fails or yields nothing. */
@Command(name = "endurance", description = "Runs a busy server for a long time, and checks that it leaks nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class EnduranceBench implements Callable<Integer> {
    /** The heap and the room for compiled code are touched at the start, so resident memory moves only with the rest. */
    private static final String JAVA_OPTIONS =
            "-Xms384m -Xmx384m -XX:InitialCodeCacheSize=160m -XX:ReservedCodeCacheSize=160m -XX:+AlwaysPreTouch";

    /** RocksDB's cache grows until it is full, which the usual one would not be within the run. */
    private static final String ROCKSDB_MEMORY = "state.backend.rocksdb.memory.fixed-per-tm=32mb";

    private static final int SAMPLES = 36;
    /** Before the first sample, so many periods pass while windows and caches fill. */
    private static final int WARM_UP_PERIODS = 4;

    private static final Duration PUBLISH_INTERVAL = Duration.ofMillis(500);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);
    private static final Duration VISIT_INTERVAL = Duration.ofSeconds(8);

    @Option(names = "--minutes", paramLabel = "N", description = "How long. Default: ${DEFAULT-VALUE}.")
    private int minutes = 30;

    @Option(names = "--rate", paramLabel = "N", description = "Orders a second. Default: ${DEFAULT-VALUE}.")
    private int ordersPerSecond = 500;

    @Spec
    private CommandSpec spec;

    private final Set<String> silentJobs = new TreeSet<>();
    private final Set<String> productiveJobs = new TreeSet<>();

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        if (minutes < 1 || ordersPerSecond < 1) {
            throw new ParameterException(spec.commandLine(), "--minutes and --rate must be at least 1");
        }
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        try (Rig rig = new Rig(JAVA_OPTIONS, ROCKSDB_MEMORY);
                Traffic traffic = new Traffic(rig.brokers())) {
            startJobs(rig.server());
            long start = System.nanoTime();
            Future<?> unused = timer.scheduleAtFixedRate(
                    () -> traffic.publishUpTo(since(start).toMillis() * ordersPerSecond / 1000),
                    0,
                    PUBLISH_INTERVAL.toMillis(),
                    TimeUnit.MILLISECONDS);
            return report(watch(rig, start));
        } finally {
            timer.shutdownNow();
        }
    }

    private static void startJobs(BenchServer server) throws IOException, SQLException {
        try (InputStream script = requireNonNull(EnduranceBench.class.getResourceAsStream("endurance.sql"));
                Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(new String(script.readAllBytes(), UTF_8));
        }
    }

    /** Visitors and samples take turns, so that a sample finds no connection open. */
    private Trend watch(Rig rig, long start) throws IOException, InterruptedException, SQLException {
        Duration period = Duration.ofMinutes(minutes).dividedBy(WARM_UP_PERIODS + SAMPLES);
        Visitors visitors = new Visitors(rig.server());
        List<Footprint> samples = new ArrayList<>();
        while (samples.size() < SAMPLES) {
            Thread.sleep(POLL_INTERVAL.toMillis());
            visitors.poll().forEach(this::check);
            if (since(start).dividedBy(period) > WARM_UP_PERIODS + samples.size()) {
                Footprint sample = Footprint.of(rig.server());
                samples.add(sample);
                tell(since(start), rig.cpuSeconds(), visitors.visits(), sample);
            }
            if (since(start).dividedBy(VISIT_INTERVAL) > visitors.visits()) {
                visitors.visit();
            }
        }
        return new Trend(samples);
    }

    /** A job that does nothing would leak nothing. */
    private void check(JsonNode job) {
        String name = job.path("name").asText("");
        String error = job.path("error").asText("");
        if (!error.isEmpty()) {
            throw new MillraceException("the job " + name + " failed: " + error);
        }
        if (job.path("figures").path("rowsOutPerSecond").asDouble() > 0) {
            productiveJobs.add(name);
            silentJobs.remove(name);
        } else if (!name.isEmpty() && !productiveJobs.contains(name)) {
            silentJobs.add(name);
        }
    }

    private void tell(Duration age, double cpuSeconds, int visits, Footprint sample) {
        String amounts = Stream.of(Resource.values())
                .map(resource -> String.format(
                        Locale.ROOT, "%s %.1f", resource.name().toLowerCase(Locale.ROOT), sample.amount(resource)))
                .collect(Collectors.joining(", "));
        PrintWriter err = spec.commandLine().getErr();
        err.printf(Locale.ROOT, "%4d s, %.0f CPU s, %d visits: %s%n", age.toSeconds(), cpuSeconds, visits, amounts);
        err.flush();
    }

    private int report(Trend trend) {
        PrintWriter out = spec.commandLine().getOut();
        out.print(trend.table());
        trend.pilingUp().forEach(type -> out.println("Objects of " + type + " pile up on the heap."));
        silentJobs.forEach(name -> out.println("The job " + name + " yielded no rows."));
        out.flush();
        return trend.growing().isEmpty() && trend.pilingUp().isEmpty() && silentJobs.isEmpty() ? 0 : 1;
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
