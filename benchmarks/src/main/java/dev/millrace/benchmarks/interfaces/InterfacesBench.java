package dev.millrace.benchmarks.interfaces;

import dev.millrace.benchmarks.Benchmark;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace bench interfaces}. It exits with 1 if a client loses rows, or a pipeline's outputs differ. */
@Command(
        name = "interfaces",
        sortOptions = false,
        description = "Times each client on a small and a large result, and each input shape, format and target beside"
                + " Flink SQL or a bare client.")
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class InterfacesBench implements Callable<Integer> {
    private static final long FEW_ROWS = 100;
    private static final long LEAST_MESSAGES = 1000;

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<String> names = List.of();

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Of the clients' large result. Default: ${DEFAULT-VALUE}.")
    private long rows = 10_000_000;

    @Option(
            names = "--messages",
            paramLabel = "N",
            description = "Of a pipeline's input. Long messages and slow stores get fewer. Default: ${DEFAULT-VALUE}.")
    private long messages = 3_000_000;

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the messages. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        names.forEach(name -> require(Names.ALL.contains(name), "'" + name + "' is none of " + Names.ALL));
        require(rows >= FEW_ROWS, "--rows must be at least " + FEW_ROWS);
        require(messages >= LEAST_MESSAGES, "--messages must be at least " + LEAST_MESSAGES);
        Path directory = Files.createTempDirectory("millrace-bench-");
        // The topics take gigabytes, so they go on Ctrl-C too.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(directory.toFile())));
        List<Client> clients = chosen(Client.values());
        if (!clients.isEmpty()) {
            timeClients(clients, directory);
        }
        List<Pipeline> pipelines = chosen(Pipeline.values());
        return pipelines.isEmpty() || comparePipelines(pipelines, directory) ? 0 : 1;
    }

    private void timeClients(List<Client> clients, Path directory)
            throws IOException, InterruptedException, SQLException {
        try (ClientBenchmark benchmark = new ClientBenchmark(directory)) {
            benchmark.start(List.of(FEW_ROWS, rows));
            print(
                    "%-14s %16s %7s %22s %7s %11s",
                    "client", FEW_ROWS + " rows, s", "CPU s", rows + " rows, s", "CPU s", "rows/s");
            for (Client client : clients) {
                var unused = benchmark.time(client, FEW_ROWS);
                ClientBenchmark.Timing few = benchmark.time(client, FEW_ROWS);
                ClientBenchmark.Timing many = benchmark.time(client, rows);
                print(
                        "%-14s %16.3f %7.2f %22.2f %7.2f %,11.0f",
                        nameOf(client),
                        few.seconds(),
                        few.cpuSeconds(),
                        many.seconds(),
                        many.cpuSeconds(),
                        rows / many.seconds());
            }
        }
    }

    /** Returns whether all outputs were equal. */
    private boolean comparePipelines(List<Pipeline> pipelines, Path directory)
            throws IOException, InterruptedException, SQLException {
        List<PipelineBenchmark.Result> results;
        try (Benchmark servers = new Benchmark(directory, spec.commandLine().getErr()::println)) {
            Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
            results = new PipelineBenchmark(servers, messages, seed).compare(pipelines);
        }
        String heading = "%-18s %9s %11s %6s  %-16s %11s %6s %6s %7s  %s";
        print(heading, "pipeline", "rows", "rows/s", "CPU s", "rival", "rows/s", "CPU s", "ratio", "by CPU", "outputs");
        for (PipelineBenchmark.Result result : results) {
            print(
                    "%-18s %,9d %,11.0f %6.1f  %-16s %,11.0f %6.1f %5.1fx %6.1fx  %s",
                    result.name(),
                    result.rows(),
                    result.rows() / result.ours().seconds(),
                    result.ours().cpuSeconds(),
                    result.rival(),
                    result.rows() / result.theirs().seconds(),
                    result.theirs().cpuSeconds(),
                    result.theirs().seconds() / result.ours().seconds(),
                    result.theirs().cpuSeconds() / result.ours().cpuSeconds(),
                    result.outputsEqual() ? "equal" : "DIFFER");
        }
        return results.stream().allMatch(PipelineBenchmark.Result::outputsEqual);
    }

    /** The name on the command line. */
    static String nameOf(Enum<?> subject) {
        return subject.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private <T extends Enum<T>> List<T> chosen(T[] all) {
        return Arrays.stream(all)
                .filter(subject -> names.isEmpty() || names.contains(nameOf(subject)))
                .toList();
    }

    private void print(String format, Object... values) {
        PrintWriter out = spec.commandLine().getOut();
        out.println(String.format(Locale.ROOT, format, values));
        out.flush();
    }

    private void require(boolean valid, String message) {
        if (!valid) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    /** For picocli's help. */
    static final class Names implements Iterable<String> {
        static final List<String> ALL = Stream.<Enum<?>[]>of(Client.values(), Pipeline.values())
                .flatMap(Stream::of)
                .map(InterfacesBench::nameOf)
                .toList();

        @Override
        public Iterator<String> iterator() {
            return ALL.iterator();
        }
    }
}
