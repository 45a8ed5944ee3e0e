package dev.millrace.benchmarks.chart;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code millrace bench chart}. */
@Command(name = "chart", description = "Draws " + ChartCommand.CHART + " from the tables of " + ChartCommand.PAGE + ".")
public final class ChartCommand implements Callable<Integer> {
    static final String PAGE = "docs/performance.md";
    static final String CHART = "docs/images/ratios.svg";

    @Override
    public Integer call() throws IOException {
        Path root = Path.of(System.getProperty("millrace.root"));
        Files.writeString(root.resolve(CHART), draw(root));
        return 0;
    }

    static String draw(Path root) throws IOException {
        return RatioChart.svg(RatioTable.in(Files.readString(root.resolve(PAGE))));
    }
}
