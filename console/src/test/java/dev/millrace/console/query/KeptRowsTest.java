package dev.millrace.console.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.engine.client.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeptRowsTest {
    private static final Span STATEMENT = new Span(new Script("", ""), 0, 0);

    @Test
    void anUpdateStaysInItsPlaceEvenIfItsHalvesComeApart() {
        KeptRows rows = kept(true, 10);
        rows.add(changes(Changes.INSERT, "a", Changes.INSERT, "b", Changes.INSERT, "c", Changes.UPDATE_BEFORE, "a"));
        rows.add(changes(Changes.UPDATE_AFTER, "A", Changes.DELETE, "b", Changes.INSERT, "d"));
        assertThat(values(rows)).containsExactly("A", "c", "d");
    }

    @Test
    void anUpdatingResultIsItsChangesAppliedOrPastItsLimitAPartOfThat() {
        Random random = new Random(1);
        KeptRows all = kept(true, 10_000);
        KeptRows few = kept(true, 3);
        List<String> expected = new ArrayList<>();
        for (int step = 0; step < 500; step++) {
            String value = "v" + random.nextInt(8);
            int kind = random.nextBoolean() && expected.remove(value) ? 1 : 0;
            if (kind == 0) {
                expected.add(value);
            }
            Batch change = changes(kind + 2 * random.nextInt(2), value);
            all.add(change);
            few.add(change);
            assertThat(values(all)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(values(few)).hasSizeLessThanOrEqualTo(3).isSubsetOf(expected);
            assertThat(few.view().total()).isEqualTo(expected.size());
        }
    }

    @Test
    void anEndlessResultShowsItsLatestRowsHoweverSeldomItIsLookedAt() {
        Random random = new Random(1);
        KeptRows rows = kept(false, 20);
        List<String> all = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            List<String> more = random.ints(1 + random.nextInt(1 + step % 30), 0, 50)
                    .mapToObj(Integer::toString)
                    .toList();
            all.addAll(more);
            rows.add(Batch.ofRows(
                    List.of(DataType.STRING),
                    more.stream().map(value -> List.of(Text.of(value))).toList()));
            if (random.nextInt(4) == 0) {
                assertThat(values(rows)).isEqualTo(all.subList(Math.max(0, all.size() - 20), all.size()));
                assertThat(rows.view().total()).isEqualTo(all.size());
            }
        }
    }

    @Test
    void longValuesAreCutAndTheLatestRowsFitInBoundedMemory() {
        KeptRows rows = kept(false, 10_000);
        for (int row = 0; row < 1000; row++) {
            rows.add(Batch.ofRows(List.of(DataType.STRING), List.of(List.of(Text.of(row + "😀".repeat(6000))))));
        }
        List<String> values = values(rows);
        assertThat(values).hasSizeBetween(390, 400);
        assertThat(values.get(values.size() - 1)).isEqualTo("999" + "😀".repeat(4998) + "…");
        assertThat(rows.view().truncated()).isTrue();
    }

    private static KeptRows kept(boolean updating, int limit) {
        return new KeptRows(
                new Event.Columns(STATEMENT, List.of(new Column("v", DataType.STRING)), updating, true, true), limit);
    }

    private static Batch changes(Object... kindsAndValues) {
        List<List<Object>> rows = new ArrayList<>();
        for (int index = 0; index < kindsAndValues.length; index += 2) {
            rows.add(List.of(
                    Text.of((String) kindsAndValues[index + 1]), ((Integer) kindsAndValues[index]).longValue()));
        }
        return Batch.ofRows(List.of(DataType.STRING, Changes.TYPE), rows);
    }

    private static List<String> values(KeptRows rows) {
        return rows.view().rows().stream().map(row -> row.get(0)).toList();
    }
}
