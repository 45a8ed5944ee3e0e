package dev.millrace.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that each of the soak's checks can fail. */
class VerifierTest {
    private final Input input = new Input();

    @TempDir
    Path directory;

    @BeforeEach
    void generate() {
        Random random = new Random(1);
        IntStream.range(0, 3000).forEach(order -> input.grow(random));
        input.addClosingRows();
    }

    @ParameterizedTest
    @EnumSource(SoakJob.class)
    void findsOneRowLostRepeatedOrWrong(SoakJob job) {
        List<String> rows = job.expected(input).toList();
        int count = rows.size();
        assertThat(Tally.of(job, input, rows).isFault()).isFalse();

        Tally lost = Tally.of(job, input, rows.subList(1, count));
        Tally repeated = Tally.of(job, input, with(rows, rows.get(0)));
        Tally wrong = Tally.of(job, input, with(rows, rows.get(0) + "x"));

        assertThat(lost).isEqualTo(new Tally(job, count, 1, 0, 0)).matches(Tally::isFault);
        assertThat(wrong).isEqualTo(new Tally(job, count, 0, 0, 1)).matches(Tally::isFault);
        assertThat(repeated).isEqualTo(new Tally(job, count, 0, 1, 0));
        assertThat(repeated.isFault()).isEqualTo(job != SoakJob.MAP_JOIN);
    }

    @Test
    void countsAFileThatWasNeverPublishedOrWasPublishedTwice() throws IOException {
        SoakJob job = SoakJob.LOOKUP_JOIN;
        Site site = new Site(directory);
        Outputs outputs = new Outputs(site, "unused");
        Path table = Files.createDirectories(site.directoryOf(job));
        List<String> lines =
                job.expected(input).map(row -> row.replace(',', '\001')).toList();
        int count = lines.size();

        Path log = Files.write(table.resolve(".log"), lines);
        assertThat(Tally.of(job, input, outputs.rows(job))).isEqualTo(new Tally(job, count, count, 0, 0));
        assertThat(site.leftovers()).singleElement().asString().endsWith("lookup_join/.log");

        Path published = Files.move(log, table.resolve("part-1"));
        assertThat(Tally.of(job, input, outputs.rows(job))).isEqualTo(new Tally(job, count, 0, 0, 0));
        assertThat(site.leftovers()).isEmpty();

        Files.copy(published, table.resolve("part-2"));
        assertThat(Tally.of(job, input, outputs.rows(job))).isEqualTo(new Tally(job, count, 0, count, 0));
    }

    @Test
    void findsCheckpointsThatPileUp() throws IOException {
        Site site = new Site(directory);
        for (int i = 0; i < 7; i++) {
            assertThat(site.surplusCheckpoints()).isEmpty();
            Files.createDirectories(site.home().resolve("checkpoints/one/" + "a".repeat(32) + "/chk-" + i));
        }
        for (String digit : List.of("a", "b", "c")) {
            assertThat(site.surplusCheckpoints()).hasSize(1);
            Files.createDirectories(site.home().resolve("checkpoints/two/" + digit.repeat(32)));
        }
        assertThat(site.surplusCheckpoints()).hasSize(2);
    }

    @Test
    void plansTheSameKillsForASeedWithEveryMoment() {
        assertThat(Kill.plan(30, 7)).isEqualTo(Kill.plan(30, 7)).isNotEqualTo(Kill.plan(30, 8));
        assertThat(Kill.plan(6, 7)).extracting(Kill::moment).containsExactlyInAnyOrder(Kill.Moment.values());
    }

    private static List<String> with(List<String> rows, String extra) {
        return Stream.concat(rows.stream(), Stream.of(extra)).toList();
    }
}
