package dev.millrace.console.query;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Changes;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueText;
import dev.millrace.engine.client.Event;
import dev.millrace.engine.client.PresentRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a result that a viewer sees: the first of one that ends, the latest of one that does not, and the present
 * ones of one that updates, in which a new row takes the place of its old one.
 */
final class KeptRows {
    private static final int MAX_VALUE_CHARACTERS = 10_000;
    private static final long MAX_CHARACTERS = 4_000_000;

    private final Event.Columns shape;
    private final int limit;
    private final PresentRows<List<@Nullable String>> rows = new PresentRows<>();
    /** Of an endless result. Most of its rows are never looked at, so they become text only once they are. */
    private final Deque<Batch> unseen = new ArrayDeque<>();

    private long unseenRows;
    private long unseenBytes;
    private long total;
    private long characters;

    KeptRows(Event.Columns shape, int limit) {
        this.shape = shape;
        this.limit = limit;
    }

    Event.Columns shape() {
        return shape;
    }

    void add(Batch batch) {
        if (shape.updating()) {
            long[] kinds = Changes.kinds(batch);
            IntStream.range(0, batch.size()).forEach(row -> apply(kinds[row], textOf(batch, row), hasRoom()));
            total = rows.count();
            return;
        }
        total += batch.size();
        if (shape.endless()) {
            addUnseen(batch);
        } else {
            for (int row = 0; row < batch.size() && hasRoom(); row++) {
                apply(Changes.INSERT, textOf(batch, row), true);
            }
        }
    }

    boolean wantsNoMore() {
        return !shape.updating() && !shape.endless() && total > rows.kept().size();
    }

    ResultView view() {
        takeUnseen();
        return new ResultView(
                shape.columns().stream()
                        .map(column -> new ResultView.Heading(
                                column.name(), column.type().toString()))
                        .toList(),
                List.copyOf(rows.kept().values()),
                total,
                total > rows.kept().size(),
                shape.updating(),
                shape.endless());
    }

    private void addUnseen(Batch batch) {
        unseen.add(batch);
        unseenRows += batch.size();
        unseenBytes += batch.byteSize();
        while (unseenRows - unseen.getFirst().size() >= limit) {
            Batch overtaken = unseen.removeFirst();
            unseenRows -= overtaken.size();
            unseenBytes -= overtaken.byteSize();
        }
        if (unseenBytes > MAX_CHARACTERS) {
            takeUnseen();
        }
    }

    private void takeUnseen() {
        for (Batch batch : unseen) {
            for (int row = (int) Math.max(0, unseenRows - limit); row < batch.size(); row++) {
                apply(Changes.INSERT, textOf(batch, row), true);
                while (rows.kept().size() > limit
                        || (characters > MAX_CHARACTERS && rows.kept().size() > 1)) {
                    characters -= lengthOf(rows.kept().firstEntry().getValue());
                    rows.dropFirst();
                }
            }
            unseenRows -= batch.size();
        }
        unseen.clear();
        unseenBytes = 0;
    }

    private void apply(long kind, List<@Nullable String> row, boolean hasRoom) {
        characters += rows.apply(kind, row, hasRoom) * lengthOf(row);
    }

    private boolean hasRoom() {
        return rows.kept().size() < limit && characters < MAX_CHARACTERS;
    }

    private List<@Nullable String> textOf(Batch batch, int row) {
        List<@Nullable String> cells = new ArrayList<>();
        for (int column = 0; column < shape.columns().size(); column++) {
            Object value = batch.column(column).boxed(row);
            cells.add(
                    value == null
                            ? null
                            : cut(textOf(shape.columns().get(column).type(), value)));
        }
        return cells;
    }

    private static String textOf(DataType type, Object value) {
        return type.equals(DataType.BINARY)
                ? Base64.getEncoder().encodeToString(((Text) value).toByteArray())
                : ValueText.of(type, value);
    }

    private static String cut(String text) {
        if (text.length() <= MAX_VALUE_CHARACTERS) {
            return text;
        }
        boolean inPair = Character.isLowSurrogate(text.charAt(MAX_VALUE_CHARACTERS));
        return text.substring(0, MAX_VALUE_CHARACTERS - (inPair ? 1 : 0)) + "…";
    }

    /** Even an empty value takes room. */
    private static long lengthOf(List<@Nullable String> row) {
        return row.stream()
                .mapToLong(cell -> 1L + (cell == null ? 0 : cell.length()))
                .sum();
    }
}
