package dev.millrace.benchmarks.scale;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code millrace bench scale}. It exits with 1 if an answer is wrong, or a step's cost outgrows its work. */
@Command(name = "scale", description = "Compares a server's CPU time and heap at one size and at ten times that.")
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public final class ScaleBench implements Callable<Integer> {
    private static final String JAVA_OPTIONS = "-Xmx512m -XX:+ExitOnOutOfMemoryError";
    private static final int GROWTH = 10;
    private static final double MOST_RATIO = 1.5 * GROWTH;
    /** Less than this is lost in the collector's and the compiler's own work. */
    private static final double NOISE_SECONDS = 0.05;

    @Parameters(paramLabel = "DIMENSION", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Dimension> dimensions = List.of(Dimension.values());

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        boolean proportionate = true;
        try (Rig rig = new Rig(JAVA_OPTIONS)) {
            for (Dimension dimension : dimensions) {
                // Else the small trial would pay for loading and compiling the code, and flatter the large one.
                if (dimension != Dimension.IDLE_JOBS) {
                    run(rig, dimension, "warm", dimension.smallSize);
                }
                proportionate &= report(
                        dimension,
                        run(rig, dimension, "small", dimension.smallSize),
                        run(rig, dimension, "large", dimension.smallSize * GROWTH));
            }
        }
        return proportionate ? 0 : 1;
    }

    private static Map<String, Trial.Cost> run(Rig rig, Dimension dimension, String stage, int size)
            throws IOException, InterruptedException, SQLException {
        try (Connection connection = rig.server().connect()) {
            String name = dimension.name().toLowerCase(Locale.ROOT) + "_" + stage;
            return new Trial(rig, connection, name, size).run(dimension);
        }
    }

    private boolean report(Dimension dimension, Map<String, Trial.Cost> small, Map<String, Trial.Cost> large) {
        PrintWriter out = spec.commandLine().getOut();
        String title = String.format(
                Locale.ROOT, "%s: %,d and %,d", dimension, dimension.smallSize, dimension.smallSize * GROWTH);
        out.printf("%-38s %15s %6s %13s%n", title, "CPU seconds", "Ratio", "Heap MiB");
        boolean proportionate = true;
        for (Map.Entry<String, Trial.Cost> step : small.entrySet()) {
            Trial.Cost before = step.getValue();
            Trial.Cost after = requireNonNull(large.get(step.getKey()));
            double ratio = after.cpuSeconds() / Math.max(before.cpuSeconds(), NOISE_SECONDS);
            proportionate &= ratio <= MOST_RATIO;
            out.printf(
                    Locale.ROOT,
                    "  %-36s %7.2f %7.2f %6.1f %6.0f %6.0f%s%n",
                    step.getKey(),
                    before.cpuSeconds(),
                    after.cpuSeconds(),
                    ratio,
                    before.heapMib(),
                    after.heapMib(),
                    ratio <= MOST_RATIO ? "" : "  OUTGROWS ITS WORK");
        }
        out.flush();
        return proportionate;
    }
}
