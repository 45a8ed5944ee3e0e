package dev.millrace.benchmarks;

import dev.millrace.benchmarks.chart.ChartCommand;
import dev.millrace.benchmarks.function.FunctionBench;
import dev.millrace.benchmarks.interfaces.InterfacesBench;
import dev.millrace.benchmarks.scale.EnduranceBench;
import dev.millrace.benchmarks.scale.ScaleBench;
import dev.millrace.benchmarks.server.ConsoleBench;
import dev.millrace.benchmarks.server.JdbcBench;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The {@code millrace bench} command. It exits with 1 if a side fails or the outputs differ. */
@Command(
        name = "millrace bench",
        sortOptions = false,
        subcommands = {
            FunctionBench.class,
            JdbcBench.class,
            ConsoleBench.class,
            InterfacesBench.class,
            ChartCommand.class,
            EnduranceBench.class,
            ScaleBench.class
        },
        description = "Runs each workload on Millrace and on tuned Flink SQL, and compares their speed and output.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class BenchCommand implements Callable<Integer> {
    private static final int ROWS_PER_SECOND = 25_000;
    private static final long LEAST_ROWS = 100;
    private static final Duration LEAST_CHECKPOINT_INTERVAL = Duration.ofMillis(10);
    private static final long MOST_LATENCY_ROWS = 60L * Latency.ROWS_PER_SECOND;
    private static final int USUAL_RUNS = 3;

    // Short enough that the faster side completes three checkpoints on the default rows.
    private static final Duration USUAL_CHECKPOINT_INTERVAL = Duration.ofMillis(500);
    private static final Duration LARGE_JOIN_CHECKPOINT_INTERVAL = Duration.ofSeconds(10);

    @Parameters(
            paramLabel = "WORKLOAD",
            completionCandidates = Subject.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all but large-join and the last four, which start"
                    + " a store and compare Millrace with a bare client loop. regular-join brings regular-join-left,"
                    + " and nexmark all its queries.")
    private List<Subject> subjects = List.of();

    @Option(names = "--rows", paramLabel = "N", description = "Input rows. Default: by workload.")
    private @Nullable Long rows;

    @Option(names = "--keys", paramLabel = "N", description = "Different grouping keys. Default: ${DEFAULT-VALUE}.")
    private int keys = 10_000;

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the data. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Measured runs a side, of which the median counts. Default: 3, and 1 for large-join.")
    private @Nullable Integer runs;

    @Option(
            names = "--checkpoint-interval",
            paramLabel = "TIME",
            description =
                    "For both sides, such as 500ms or 10s. Default: 500ms; 300ms for nexmark, and 10s for large-join.")
    private @Nullable Duration checkpointInterval;

    @Option(names = "--json", paramLabel = "FILE", description = "Also writes the results to this file.")
    private @Nullable Path jsonFile;

    @Option(
            names = "--home",
            paramLabel = "DIR",
            description =
                    "Works in a new directory under this one, and keeps each side's SQL and log there. Default: a temporary directory.")
    private @Nullable Path home;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Shows this help.")
    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    private boolean help;

    @Spec
    private CommandSpec spec;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new BenchCommand())
                .registerConverter(Subject.class, BenchCommand::subject)
                .registerConverter(Duration.class, BenchCommand::duration)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof MillraceException known) {
                        command.getErr().println("millrace bench: " + known.getMessage());
                        known.remedy().ifPresent(remedy -> command.getErr().println("  " + remedy));
                    } else if (failure instanceof IOException) {
                        command.getErr().println("millrace bench: " + failure);
                    } else {
                        throw failure;
                    }
                    return 1;
                });
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(rows == null || rows >= LEAST_ROWS, "--rows must be at least " + LEAST_ROWS);
        require(keys > 0, "--keys must be at least 1");
        require(runs == null || runs > 0, "--runs must be at least 1");
        require(
                checkpointInterval == null || checkpointInterval.compareTo(LEAST_CHECKPOINT_INTERVAL) >= 0,
                "--checkpoint-interval must be at least " + LEAST_CHECKPOINT_INTERVAL.toMillis() + "ms");
        Report report = new Report(new ArrayList<>(), new ArrayList<>());
        // Written before the first run to find a bad path early, and after each so that a failure loses no result.
        writeJson(report);

        Path directory = home == null
                ? Files.createTempDirectory("millrace-bench-")
                : Files.createTempDirectory(Files.createDirectories(home.toAbsolutePath()), "bench-");
        Benchmark benchmark = new Benchmark(directory, spec.commandLine().getErr()::println);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(benchmark, directory)));
        try {
            for (Subject subject : Subject.chosenBy(subjects)) {
                if (subject == Latency.LATENCY) {
                    int size =
                            (int) Math.min(Objects.requireNonNullElse(rows, Latency.DEFAULT_ROWS), MOST_LATENCY_ROWS);
                    report.latencies()
                            .add(new LatencyBenchmark(benchmark, size, seed)
                                    .compare(Objects.requireNonNullElse(runs, USUAL_RUNS)));
                } else if (subject instanceof Nexmark nexmark) {
                    Duration interval = Objects.requireNonNullElse(checkpointInterval, Nexmark.CHECKPOINT_INTERVAL);
                    for (List<Task> group : nexmark.groups(shape(Nexmark.DEFAULT_ROWS), interval)) {
                        report.comparisons()
                                .addAll(benchmark.compare(group, Objects.requireNonNullElse(runs, USUAL_RUNS)));
                        writeJson(report);
                    }
                } else {
                    report.comparisons().add(compare(benchmark, subject));
                }
                writeJson(report);
            }
        } finally {
            if (!report.isEmpty()) {
                spec.commandLine().getOut().println(report.table());
            }
        }
        return report.outputsEqual() ? 0 : 1;
    }

    private Comparison compare(Benchmark benchmark, Subject subject) throws IOException, InterruptedException {
        boolean large = subject == Workload.LARGE_JOIN;
        int measuredRuns = Objects.requireNonNullElse(runs, large ? 1 : USUAL_RUNS);
        Duration interval = Objects.requireNonNullElse(
                checkpointInterval, large ? LARGE_JOIN_CHECKPOINT_INTERVAL : USUAL_CHECKPOINT_INTERVAL);
        if (subject instanceof StorePair pair) {
            long size = Objects.requireNonNullElse(rows, pair.defaultRows);
            return StoreBenchmark.of(benchmark, pair, size, seed, interval).compare(measuredRuns);
        }
        Workload workload = (Workload) subject;
        Task task = new WorkloadTask(workload, shape(workload.defaultRows()), interval);
        return benchmark.compare(List.of(task), measuredRuns).get(0);
    }

    private Shape shape(long defaultRows) {
        return new Shape(Objects.requireNonNullElse(rows, defaultRows), keys, seed, ROWS_PER_SECOND);
    }

    private void writeJson(Report report) throws IOException {
        if (jsonFile != null) {
            Files.writeString(jsonFile, report.json());
        }
    }

    /** The topics take gigabytes, so they go on Ctrl-C too. */
    private void cleanUp(Benchmark benchmark, Path directory) {
        benchmark.close();
        FileUtils.deleteDirectoryQuietly(
                (home == null ? directory : directory.resolve(Benchmark.BROKER_DIRECTORY)).toFile());
    }

    private void require(boolean valid, String message) {
        if (!valid) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    private static Subject subject(String name) {
        return Subject.all().stream()
                .filter(subject -> subject.toString().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new TypeConversionException("'" + name + "' is none of " + Subject.all()));
    }

    private static Duration duration(String text) {
        try {
            return TimeUtils.parseDuration(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException("'" + text + "' is not a time such as 500ms or 10s");
        }
    }
}
