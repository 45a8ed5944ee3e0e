package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps a header from passing as data, whichever columns a query uses. A row that spells the columns' names is set aside
 * wherever it stands. The first row of a file or partition is also noted if it only looks like a header.
 */
final class Headers {
    private final List<Column> columns;
    private final List<String> names;
    private final byte[] allLetters;
    private final Layout.Splitter splitter;
    private final Scalars scalars = new Scalars(ZoneOffset.UTC);
    private final String remedy;
    /** Whether a header fails to decode, so that only the rows with a finding need a look. */
    private final boolean readsValues;

    /** {@code remedy} ends each reason. */
    Headers(List<Column> columns, List<Integer> wanted, Layout layout, String remedy) {
        this.columns = columns;
        this.names =
                columns.stream().map(column -> LooseNames.of(column.name())).toList();
        this.allLetters = String.join("", names).getBytes(UTF_8);
        this.splitter = layout.splitter(
                columns, IntStream.range(0, columns.size()).boxed().toList());
        this.remedy = remedy;
        this.readsValues = wanted.stream()
                .map(columns::get)
                .anyMatch(column ->
                        holdsValues(column.type()) && isUnreadableWord(column.type(), Text.of(column.name())));
    }

    /** {@code atStart} says whether nothing comes before these lines. */
    void check(Lines lines, boolean atStart, Findings findings) {
        int first = 0;
        while (atStart && first < lines.count() && findings.isRemoved(first)) {
            first++;
        }
        if (atStart && first < lines.count()) {
            examine(lines, first++, true, findings);
        }
        if (readsValues) {
            for (int row : List.copyOf(findings.byRow().tailMap(first).keySet())) {
                examineIfNamed(lines, row, findings);
            }
        } else {
            for (int row = first; row < lines.count(); row++) {
                examineIfNamed(lines, row, findings);
            }
        }
    }

    /** Whether a line has the columns' names, but not in their order. */
    boolean isReordered(Text line) {
        return isReordered(namesIn(split(line)));
    }

    private void examineIfNamed(Lines lines, int row, Findings findings) {
        if (LooseNames.begins(lines.bytes(), lines.starts()[row], lines.ends()[row], allLetters)) {
            examine(lines, row, false, findings);
        }
    }

    private void examine(Lines lines, int row, boolean isFirst, Findings findings) {
        Fields fields = split(lines.get(row));
        List<String> found = namesIn(fields);
        boolean misfits = hasOnlyWordsForValues(fields);
        // A letter, or one word by itself, is as likely a value as a name.
        boolean areWords = names.stream().anyMatch(name -> name.getBytes(UTF_8).length > 1);
        if (found.equals(names) && (misfits || (areWords && names.size() > 1))) {
            findings.setAside(row, ProblemKind.UNPARSABLE, "the row is a header: it has the columns' names" + remedy);
        } else if (isFirst && isReordered(found)) {
            findings.setAside(
                    row,
                    ProblemKind.UNPARSABLE,
                    "the row is a header that has the columns in another order; fields are read by position,"
                            + " so declare the columns in the header's order");
        } else if (isFirst && (misfits || (areWords && found.equals(names)))) {
            Findings.Finding known = findings.byRow().get(row);
            findings.overrule(
                    row,
                    known == null ? ProblemKind.UNPARSABLE : known.kind(),
                    (known == null ? "" : known.reason() + "; ") + "the first row may be a header" + remedy);
        }
    }

    private boolean isReordered(List<String> found) {
        return !found.equals(names)
                && found.containsAll(names)
                && names.stream().anyMatch(name -> name.getBytes(UTF_8).length > 1);
    }

    /** Whether there are columns of numbers, times or truth values, and each has a word that is none. */
    private boolean hasOnlyWordsForValues(Fields fields) {
        boolean any = false;
        for (int column = 0; column < columns.size(); column++) {
            DataType type = columns.get(column).type();
            if (holdsValues(type)) {
                if (!isUnreadableWord(type, field(fields, column))) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    private static boolean holdsValues(DataType type) {
        return !Scalars.isNested(type) && !type.equals(DataType.STRING) && !type.equals(DataType.BINARY);
    }

    private boolean isUnreadableWord(DataType type, Text field) {
        try {
            scalars.read(type, field.bytes(), field.start(), field.end());
            return false;
        } catch (Misfit unreadable) {
            // A time in the stream's own timeformat has digits, and so may a column's name.
            String text = field.toString();
            return text.chars().noneMatch(Character::isDigit)
                    || (field.length() <= Spellings.MAX_BYTES && names.contains(LooseNames.of(text)));
        }
    }

    private Fields split(Text line) {
        return splitter.split(Lines.of(line), new Findings());
    }

    private List<String> namesIn(Fields fields) {
        return IntStream.range(0, columns.size())
                .mapToObj(column -> field(fields, column))
                .map(field -> field.length() > Spellings.MAX_BYTES ? "" : LooseNames.of(field.toString()))
                .toList();
    }

    private static Text field(Fields fields, int column) {
        return fields.isNull(0, column)
                ? Text.of("")
                : new Text(fields.bytes(), fields.start(0, column), fields.end(0, column));
    }
}
