package dev.millrace.flinkformat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.batch.StructVector;
import dev.millrace.core.batch.Vector;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks rows from two sources, whose rows are numbered one source after the other. */
final class Splice {
    private Splice() {}

    static Batch of(Batch first, Batch second, int[] rows) {
        return new Batch(
                IntStream.range(0, first.columns().size())
                        .mapToObj(column -> of(first.column(column), second.column(column), rows))
                        .toList(),
                rows.length);
    }

    /** Structs that the first holds by field stay so, and text that lies in one array stays there. */
    @SuppressWarnings("ReferenceEquality")
    static Vector of(Vector first, Vector second, int[] rows) {
        if (first instanceof StructVector structs) {
            @Nullable Vector[] fields = new Vector[structs.width()];
            for (int index = 0; index < fields.length; index++) {
                Vector field = structs.field(index);
                fields[index] =
                        field == null ? null : of(field, StructVector.field(second, index, field.storage()), rows);
            }
            return new StructVector(fields, nulls(first, second, rows), rows.length);
        } else if (first instanceof BytesVector these
                && second instanceof BytesVector those
                && these.bytes() == those.bytes()) {
            return new BytesVector(
                    these.bytes(),
                    pick(these.starts(), first.size(), those.starts(), rows),
                    pick(these.ends(), first.size(), those.ends(), rows),
                    nulls(first, second, rows),
                    rows.length);
        }
        Vector both = Vector.create(first.storage(), first.size() + second.size());
        both.appendRows(first, RowNumbers.range(0, first.size()), first.size());
        both.appendRows(second, RowNumbers.range(0, second.size()), second.size());
        return both.gather(rows, rows.length);
    }

    private static int[] pick(int[] first, int firstSize, int[] second, int[] rows) {
        int[] picked = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            picked[i] = rows[i] < firstSize ? first[rows[i]] : second[rows[i] - firstSize];
        }
        return picked;
    }

    private static boolean @Nullable [] nulls(Vector first, Vector second, int[] rows) {
        boolean[] nulls = new boolean[rows.length];
        boolean any = false;
        for (int i = 0; i < rows.length; i++) {
            nulls[i] = rows[i] < first.size() ? first.isNull(rows[i]) : second.isNull(rows[i] - first.size());
            any |= nulls[i];
        }
        return any ? nulls : null;
    }
}
