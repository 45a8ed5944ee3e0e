package dev.millrace.benchmarks.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.benchmarks.chart.RatioTable.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RatioChartTest {
    private static final String PAGE = """
            ## Wins & losses

            ```sh
            # A comment is no heading
            ```

            | Query | Does | Ratio |
            | --- | --- | --: |
            | `q1` | a \\|\\| b | 0.50 |
            | `q2` | Did not finish | |
            | **Mean** | | **2** |

            ## Keys

            | Workload | Keys | Ratio |
            | --- | --: | --: |
            | `slide` | 10 | 4 |
            | `slide` | 99 | 3 |

            | Engine | p50 |
            | --- | --: |
            | Millrace | 1 |
            """;

    @Test
    void theManualsChartShowsItsTables() throws IOException {
        Path root = Path.of("..");
        assertThat(Files.readString(root.resolve(ChartCommand.CHART)))
                .withFailMessage("%s is stale. Draw it again with: ./millrace bench chart", ChartCommand.CHART)
                .isEqualTo(ChartCommand.draw(root));
    }

    @Test
    void readsEveryTableThatHasRatios() {
        assertThat(RatioTable.in(PAGE))
                .containsExactly(
                        new RatioTable("Wins & losses", List.of(new Row("q1", "0.50"), new Row("Mean", "2"))),
                        new RatioTable("Keys", List.of(new Row("slide, 10", "4"), new Row("slide, 99", "3"))));
    }

    @Test
    void refusesARatioThatItCouldNotDraw() {
        assertThatThrownBy(() -> RatioTable.in(PAGE.replace("0.50", "half"))).hasMessage("the ratio of q1 is 'half'");
    }

    @Test
    void drawsHalfAsFarToTheLeftAsTwiceIsToTheRight() {
        assertThat(RatioChart.svg(RatioTable.in(PAGE)))
                .contains("Wins &amp; losses")
                .containsPattern("class=\"loss\" x=\"181\" y=\"\\d+\" width=\"72\"")
                .containsPattern("class=\"win\" x=\"253\" y=\"\\d+\" width=\"7[12]\"");
    }
}
