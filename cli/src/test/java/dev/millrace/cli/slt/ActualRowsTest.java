package dev.millrace.cli.slt;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActualRowsTest {
    private final ActualRows rows = new ActualRows(List.of(new Column("n", DataType.INT)), true);

    @Test
    void aRetractionTakesAwayOneOfEqualRows() {
        change(1, Changes.INSERT);
        change(1, Changes.INSERT);
        change(2, Changes.INSERT);
        change(1, Changes.UPDATE_BEFORE);
        change(3, Changes.UPDATE_AFTER);
        change(2, Changes.DELETE);

        rows.check(List.of("1", "3"), false);
        assertThatThrownBy(() -> rows.check(List.of("1", "1", "3"), true))
                .hasMessageContaining("not the expected ones");
    }

    @Test
    void retractingWhatWasNeverGivenFails() {
        change(1, Changes.INSERT);
        assertThatThrownBy(() -> change(2, Changes.DELETE))
                .hasMessage("the query retracted a row that it had not given: 2");
    }

    private void change(long value, long kind) {
        rows.add(Batch.ofRows(List.of(DataType.INT, Changes.TYPE), List.of(List.of(value, kind))));
    }
}
