package dev.millrace.benchmarks.server;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * {@code millrace bench console}. A job that uses every core loses the CPU time that viewers take. Its rate varies by more
 * than that from one moment to the next, so the jobs here run at a fixed rate, and what is compared is the CPU time of
 * the whole server, its compiler and collector included, with and without viewers.
 */
@Command(name = "console", description = "Measures the CPU time that viewers of the console take from jobs.")
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class ConsoleBench implements Callable<Integer> {
    /** Each turn then has one checkpoint of every job. */
    private static final Duration TURN = Duration.ofSeconds(10);

    private static final Duration JOBS_PAGE_PAUSE = Duration.ofSeconds(2);
    private static final Duration LIVE_RESULT_PAUSE = Duration.ofMillis(300);
    /** So short that the compiler has done its work on the requests before they are measured. */
    private static final Duration WARM_UP_PAUSE = Duration.ofMillis(30);

    private static final int LIVE_ROWS = 1000;
    private static final int MANY_VIEWERS = 10;
    private static final int JOBS = 3;

    /** So many viewers each ask for a path once in every pause. */
    private record Audience(String page, int viewers, String path, Duration pause) {}

    @Option(names = "--rounds", paramLabel = "N", description = "Each takes 50 seconds. Default: ${DEFAULT-VALUE}.")
    private int rounds = 3;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (rounds < 1) {
            throw new ParameterException(spec.commandLine(), "--rounds must be at least 1");
        }
        try (BenchServer server = new BenchServer()) {
            server.start("");
            List<ConsoleClient> browsers = Stream.generate(() -> new ConsoleClient(server.console()))
                    .limit(MANY_VIEWERS)
                    .toList();
            String live = "queries/" + startJobsAndLiveQuery(browsers.get(0));
            List<Audience> audiences = List.of(
                    new Audience("Jobs", 1, "jobs", JOBS_PAGE_PAUSE),
                    new Audience("Jobs", MANY_VIEWERS, "jobs", JOBS_PAGE_PAUSE),
                    new Audience("Live result", 1, live, LIVE_RESULT_PAUSE),
                    new Audience("Live result", MANY_VIEWERS, live, LIVE_RESULT_PAUSE));
            Audience nobody = new Audience("", 0, "", TURN);
            for (Audience warmUp : List.of(
                    new Audience("", MANY_VIEWERS, "jobs", WARM_UP_PAUSE),
                    new Audience("", MANY_VIEWERS, live, WARM_UP_PAUSE),
                    nobody)) {
                var unused = coresUsed(server, browsers, warmUp);
            }
            double[][] extraCores = new double[audiences.size()][rounds];
            for (int round = 0; round < rounds; round++) {
                // The turns rotate, so that a server that is still warming up favours no audience.
                List<Audience> turns = new ArrayList<>(audiences);
                turns.add(nobody);
                double[] cores = new double[turns.size()];
                for (int turn = 0; turn < turns.size(); turn++) {
                    int whose = (turn + 2 * round) % turns.size();
                    cores[whose] = coresUsed(server, browsers, turns.get(whose));
                }
                for (int whose = 0; whose < audiences.size(); whose++) {
                    extraCores[whose][round] = cores[whose] - cores[audiences.size()];
                }
            }
            print(audiences, extraCores);
        }
        return 0;
    }

    /** Returns the query's id. */
    private static String startJobsAndLiveQuery(ConsoleClient console) throws IOException, InterruptedException {
        console.query("""
                CREATE TABLE events (k INT, note STRING, seen AS LOCALTIMESTAMP) WITH ('connector' = 'datagen',
                  'rows-per-second' = '1000', 'fields.k.min' = '1', 'fields.k.max' = '100', 'fields.note.length' = '20');
                CREATE TABLE nowhere (k INT, n BIGINT) WITH ('connector' = 'blackhole')""", 1);
        for (int job = 0; job < JOBS; job++) {
            console.query("INSERT INTO nowhere SELECT k, count(*) FROM events WHERE k > " + job + " GROUP BY k", 1);
        }
        return console.query("SELECT * FROM events", LIVE_ROWS).path("id").asText();
    }

    /** The viewers are spread evenly over each pause, which leaves them the least to share. */
    private static double coresUsed(BenchServer server, List<ConsoleClient> browsers, Audience audience)
            throws IOException, InterruptedException {
        Duration cpuBefore = server.cpuTime();
        long start = System.nanoTime();
        long requests = TURN.dividedBy(audience.pause()) * audience.viewers();
        for (int request = 0; request < requests; request++) {
            sleepUntil(start + request * audience.pause().toNanos() / audience.viewers());
            var unused = browsers.get(request % audience.viewers()).get(audience.path());
        }
        sleepUntil(start + TURN.toNanos());
        return server.cpuTime().minus(cpuBefore).toNanos() / (double) (System.nanoTime() - start);
    }

    private static void sleepUntil(long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nanos - System.nanoTime());
    }

    private void print(List<Audience> audiences, double[][] extraCores) {
        PrintWriter out = spec.commandLine().getOut();
        int cores = Runtime.getRuntime().availableProcessors();
        out.printf(Locale.ROOT, "Page         Viewers  CPU ms/s  Share of %d cores (least to most)%n", cores);
        for (int whose = 0; whose < audiences.size(); whose++) {
            double[] sorted = Arrays.stream(extraCores[whose]).sorted().toArray();
            double median = (sorted[(rounds - 1) / 2] + sorted[rounds / 2]) / 2;
            out.printf(
                    Locale.ROOT,
                    "%-12s %7d %9.1f  %.2f%% (%.2f%% to %.2f%%)%n",
                    audiences.get(whose).page(),
                    audiences.get(whose).viewers(),
                    1000 * median,
                    100 * median / cores,
                    100 * sorted[0] / cores,
                    100 * sorted[rounds - 1] / cores);
        }
        out.flush();
    }
}
