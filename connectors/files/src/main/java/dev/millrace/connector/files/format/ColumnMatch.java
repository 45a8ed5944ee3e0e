package dev.millrace.connector.files.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads some of a table's columns from a file that may have other columns, in another order and of narrower types. They
 * are matched by name, or by position if the file has only the names that old Hive makes up. One that it lacks is NULL.
 */
final class ColumnMatch {
    private final Columnar.Reader file;
    private final List<Source> sources = new ArrayList<>();

    /** {@code index} is among the selected columns, or negative for one that the file lacks. */
    private record Source(Column column, int index, Optional<Widening> widening) {}

    ColumnMatch(Columnar.Reader file, List<Column> table, List<Integer> wanted) throws IOException {
        this.file = file;
        List<Integer> positions = positions(file.names(), table);
        List<Integer> selected = new ArrayList<>();
        for (int index : wanted) {
            Column column = table.get(index);
            int position = positions.get(index);
            if (position < 0) {
                sources.add(new Source(column, -1, Optional.empty()));
                continue;
            }
            try {
                DataType stored = file.type(position);
                Optional<Widening> widening = stored.equals(column.type())
                        ? Optional.empty()
                        : Optional.of(Widening.of(stored, column.type()));
                sources.add(new Source(column, selected.size(), widening));
            } catch (IOException e) {
                throw mismatch(column, e);
            }
            selected.add(position);
        }
        file.select(selected);
    }

    /** Where each wanted column or field is among the stored ones, or -1. */
    static List<Integer> positions(List<String> stored, List<Column> wanted) throws IOException {
        List<String> names =
                stored.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        List<Integer> byName = wanted.stream()
                .map(column -> names.indexOf(column.name().toLowerCase(Locale.ROOT)))
                .toList();
        if (byName.stream().anyMatch(position -> position >= 0)) {
            return byName;
        } else if (!names.stream().allMatch(name -> name.matches("_col[0-9]+"))) {
            throw new IOException(
                    "it has none of " + wanted.stream().map(Column::name).toList() + ", but " + stored);
        }
        return IntStream.range(0, wanted.size())
                .mapToObj(position -> position < names.size() ? position : -1)
                .toList();
    }

    Optional<Batch> next() throws IOException {
        Batch rows = file.next();
        if (rows == null) {
            return Optional.empty();
        }
        List<Vector> columns = new ArrayList<>();
        for (Source source : sources) {
            columns.add(read(source, rows));
        }
        return Optional.of(new Batch(columns, rows.size()));
    }

    private static Vector read(Source source, Batch rows) throws IOException {
        Storage storage = source.column().type().storage();
        if (source.index() < 0) {
            return Vector.repeat(storage, null, rows.size());
        }
        Vector stored = rows.column(source.index());
        if (source.widening().isEmpty()) {
            return stored;
        }
        Vector widened = Vector.create(storage, rows.size());
        try {
            for (int row = 0; row < rows.size(); row++) {
                widened.appendBoxed(source.widening().get().applyOrNull(stored.boxed(row)));
            }
        } catch (IOException e) {
            throw mismatch(source.column(), e);
        }
        return widened;
    }

    private static IOException mismatch(Column column, IOException cause) {
        return new IOException("column " + column.name() + " (" + column.type() + "): " + cause.getMessage(), cause);
    }
}
