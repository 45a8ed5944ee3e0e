package dev.millrace.cli.soak;

import static java.util.Objects.requireNonNull;

import dev.millrace.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One soak, from starting its broker to its report. Interrupting its thread ends the processes that it started. */
public final class Soak {
    /** The verifier holds all the input in memory. */
    public static final int MOST_KILLS = 200;

    private static final int LAST_PARALLELISM = 2;
    private static final long CATCH_UP_POLL_MILLIS = 1000;

    private final Site site;
    private final Consumer<String> news;
    private final Set<String> faults = new LinkedHashSet<>();
    private final List<Duration> untilFirstProgress = new ArrayList<>();
    private final List<Duration> untilFullProgress = new ArrayList<>();
    private int killsAfterProgress;

    /** What the soak found, for people to read. */
    public record Report(String text, boolean passed) {}

    /** The directory must be empty. {@code news} gets a line for each kill. */
    public Soak(Path directory, Consumer<String> news) {
        this.site = new Site(directory);
        this.news = news;
    }

    public Report run(int kills, long seed) throws IOException, InterruptedException {
        try (InputStream script = requireNonNull(Soak.class.getResourceAsStream("soak.sql"))) {
            Files.copy(script, site.script());
        }
        try (EmbeddedBroker broker = EmbeddedBroker.start(
                        site.directory().resolve("broker"), site.directory().resolve("broker.log"));
                Feeder feeder = new Feeder(broker.address(), seed)) {
            int number = 0;
            for (Kill kill : Kill.plan(kills, seed)) {
                Run run = new Run(site, broker.address(), ++number, kill.parallelism());
                try (run) {
                    kill.await(run);
                }
                killsAfterProgress += run.progress().isEmpty() ? 0 : 1;
                review(run);
                news.accept("Kill " + number + " of " + kills + ": " + kill.describe() + ".");
            }
            Outputs outputs = new Outputs(site, broker.address());
            try (Run run = new Run(site, broker.address(), number + 1, LAST_PARALLELISM)) {
                run.awaitProgress();
                Input input = feeder.finish();
                awaitResults(run, input, outputs);
                run.stop();
                review(run);
                faults.addAll(site.leftovers());
                return report(kills, input, outputs);
            }
        }
    }

    private void review(Run run) throws IOException {
        List<Duration> progress = run.progress();
        if (progress.size() == SoakJob.values().length) {
            untilFirstProgress.add(progress.get(0));
            untilFullProgress.add(progress.get(progress.size() - 1));
        }
        faults.addAll(run.restarts());
        faults.addAll(site.surplusCheckpoints());
    }

    /** Gives up in silence, since the report shows what is missing. */
    private static void awaitResults(Run run, Input input, Outputs outputs) throws InterruptedException {
        Instant deadline = Instant.now().plus(Run.PATIENCE);
        for (SoakJob job : SoakJob.values()) {
            while (Instant.now().isBefore(deadline)
                    && Tally.of(job, input, outputs.rows(job)).lost() > 0) {
                run.requireAlive();
                Thread.sleep(CATCH_UP_POLL_MILLIS);
            }
        }
    }

    private Report report(int kills, Input input, Outputs outputs) {
        List<Tally> tallies = Stream.of(SoakJob.values())
                .map(job -> Tally.of(job, input, outputs.rows(job)))
                .toList();
        boolean passed = faults.isEmpty() && tallies.stream().noneMatch(Tally::isFault);
        List<String> lines = new ArrayList<>(List.of(Tally.HEADING));
        tallies.forEach(tally -> lines.add(tally.line()));
        lines.add("");
        lines.add("Input: " + (input.orders().size() + input.payments().size()) + " rows.");
        lines.add("Kills: " + kills + ", of which " + killsAfterProgress + " came after a new checkpoint.");
        lines.add("From a start to the first job's checkpoint: " + spread(untilFirstProgress));
        lines.add("From a start to a checkpoint of every job: " + spread(untilFullProgress));
        faults.forEach(fault -> lines.add("FAULT: " + fault));
        lines.add(passed ? "Passed." : "Failed.");
        return new Report(String.join("\n", lines), passed);
    }

    private static String spread(List<Duration> times) {
        double[] seconds = times.stream()
                .mapToDouble(time -> time.toMillis() / 1000.0)
                .sorted()
                .toArray();
        return String.format(
                Locale.ROOT,
                "median %.1f s, longest %.1f s.",
                seconds[seconds.length / 2],
                seconds[seconds.length - 1]);
    }
}
