package dev.millrace.benchmarks.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.benchmarks.trial.Checksum;
import dev.millrace.benchmarks.trial.Tally;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The checksum ignores the order of rows, and nothing else. */
class ChecksumWriterTest {
    @Test
    void onlyTheOrderOfRowsDoesNotMatter() {
        Checksum base = checksum(row("customer-1", 1L, 2L), row("customer-2", 0L, 4L));
        assertThat(checksum(row("customer-2", 0L, 4L), row("customer-1", 1L, 2L)))
                .isEqualTo(base);
        assertThat(List.of(
                        base,
                        checksum(row("customer-1", 2L, 1L), row("customer-2", 0L, 4L)),
                        checksum(row("customer-1", 1L, 4L), row("customer-2", 0L, 2L)),
                        checksum(row("customer-1", 1L, 2L), row("customer-2", null, 4L)),
                        checksum(row("customer-1", 1L, 2L), row("customer-3", 0L, 4L)),
                        checksum(row("customer-1", 1L, 2L), row("Customer-2", 0L, 4L))))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRetractedRowLeavesNoTrace() {
        new ChecksumWriter(Changes.RETRACT)
                .write(
                        Batch.ofRows(
                                List.of(DataType.STRING, DataType.BIGINT, DataType.BIGINT, Changes.TYPE),
                                List.of(
                                        change(Changes.INSERT, "a", 1L),
                                        change(Changes.INSERT, "b", null),
                                        change(Changes.INSERT, "c", 3L),
                                        change(Changes.UPDATE_BEFORE, "b", null),
                                        change(Changes.UPDATE_AFTER, "b", 2L),
                                        change(Changes.DELETE, "c", 3L))),
                        new Findings());
        assertThat(Tally.take()).isEqualTo(checksum(row("a", 1L, 0L), row("b", 2L, 0L)));
    }

    private static List<Object> change(long kind, String text, Long number) {
        return Arrays.asList(Text.of(text), number, 0L, kind);
    }

    private static List<Object> row(String text, Long first, Long second) {
        return Arrays.asList(Text.of(text), first, second);
    }

    private static Checksum checksum(List<Object> first, List<Object> second) {
        ChecksumWriter writer = new ChecksumWriter(Changes.APPEND);
        writer.write(
                Batch.ofRows(List.of(DataType.STRING, DataType.BIGINT, DataType.BIGINT), List.of(first, second)),
                new Findings());
        writer.finish();
        return Tally.take();
    }
}
