package dev.millrace.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.RowNumbers;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.ProblemKind;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.ValueReader;
import dev.millrace.core.value.ValueText;
import dev.millrace.operator.key.KeyTable;
import dev.millrace.operator.key.KeyWords;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names partitions as Hive does. A partition is known by its directory below the table's, such as {@code day=1/hour=2/},
 * which is empty if the table has no partition columns. Every level begins with its column's name and has its slashes
 * escaped, so no value leads elsewhere.
 *
 * @param defaultName stands for NULL and for the empty string
 */
public record Partitioning(List<Column> columns, String defaultName) implements Serializable {
    static final String ROOT = "";

    static final String HIVE_DEFAULT_NAME = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";
    private static final int MAX_NAME_BYTES = 255;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** The first {@code count} of {@code rows} are those of a batch that belong in one partition. */
    static final class Group {
        int[] rows;
        int count;

        Group(int[] rows, int count) {
            this.rows = rows;
            this.count = count;
        }

        void add(int row) {
            if (count == rows.length) {
                rows = Arrays.copyOf(rows, 2 * count + 4);
            }
            rows[count++] = row;
        }
    }

    /** Groups rows, whose last columns are the partition's, and sets aside those whose partition can have no name. */
    Map<String, Group> split(Batch rows, Findings findings) {
        if (columns.isEmpty()) {
            return Map.of(ROOT, new Group(RowNumbers.range(0, rows.size()), rows.size()));
        }
        Batch keys = new Batch(
                rows.columns()
                        .subList(
                                rows.columns().size() - columns.size(),
                                rows.columns().size()),
                rows.size());
        KeyTable distinct = new KeyTable(columns.size(), 0);
        int[] ids = distinct.idsOf(keys, new KeyWords());
        @Nullable Group[] byId = new Group[distinct.size()];
        Map<String, Group> groups = new LinkedHashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            try {
                Group group = byId[ids[row]];
                if (group == null) {
                    group = groups.computeIfAbsent(directory(keys.row(row)), absent -> new Group(new int[0], 0));
                    byId[ids[row]] = group;
                }
                group.add(row);
            } catch (MillraceException e) {
                findings.setAside(row, ProblemKind.UNWRITABLE, requireNonNull(e.getMessage()));
            }
        }
        return groups;
    }

    String directory(List<@Nullable Object> values) {
        StringBuilder directory = new StringBuilder();
        for (int level = 0; level < columns.size(); level++) {
            directory.append(name(columns.get(level), values.get(level))).append('/');
        }
        return directory.toString();
    }

    /** Whether a directory at this depth is one of the table's. */
    boolean names(int level, String name) {
        int equals = name.indexOf('=');
        return equals > 0
                && unescape(name.substring(0, equals))
                        .equalsIgnoreCase(columns.get(level).name());
    }

    /** The values in a directory's name, as they are spelt there. */
    public List<String> texts(String directory) {
        return Arrays.stream(directory.split("/"))
                .limit(columns.size())
                .map(name -> unescape(name.substring(name.indexOf('=') + 1)))
                .toList();
    }

    /** The values in a directory's name. {@code shown} is the table's directory, for a message. */
    List<@Nullable Object> values(String directory, String shown) {
        List<@Nullable Object> values = new ArrayList<>();
        List<String> texts = texts(directory);
        for (Column column : columns) {
            String text = texts.get(values.size());
            if (text.isEmpty() || text.equals(defaultName)) {
                values.add(null);
            } else if (column.type().equals(DataType.STRING)) {
                values.add(Text.of(text));
            } else {
                ValueReader reader = ValueReader.of(column.type(), ZoneOffset.UTC);
                if (!reader.read(Text.of(text))) {
                    throw new MillraceException(
                            shown + "/" + directory + ": partition column " + column.name() + " (" + column.type()
                                    + ") cannot be '" + text + "'",
                            "Rename the directory, or move it out of the table's.");
                }
                values.add(reader.boxed());
            }
        }
        return values;
    }

    private String name(Column column, @Nullable Object value) {
        String text = value == null ? "" : ValueText.of(column.type(), value);
        String name = escape(column.name()) + "=" + escape(text.isEmpty() ? defaultName : text);
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw unwritable(column, "makes a directory name of more than " + MAX_NAME_BYTES + " bytes");
        } else if (text.equals(defaultName)) {
            throw unwritable(
                    column,
                    "is " + (defaultName.equals(HIVE_DEFAULT_NAME) ? "Hive's" : "the table's") + " name for NULL");
        } else if (value instanceof Text bytes && !bytes.equals(Text.of(text))) {
            throw unwritable(column, "is not UTF-8");
        } else if (value instanceof Long
                && !ValueReader.of(column.type(), ZoneOffset.UTC).read(Text.of(text))) {
            throw unwritable(column, "would not read back from its directory's name");
        }
        return name;
    }

    private static MillraceException unwritable(Column column, String reason) {
        return new MillraceException(
                "the value of partition column " + column.name() + " " + reason, "Partition by another value.");
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character < ' ' || ESCAPED.indexOf(character) >= 0) {
                escaped.append('%').append(HEX.toHexDigits((byte) character));
            } else {
                escaped.append(character);
            }
        }
        return escaped.toString();
    }

    /** Hive escapes only ASCII, but Impala and Arrow escape each byte of other characters too. */
    private static String unescape(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        ByteBuilder text = new ByteBuilder();
        int index = 0;
        while (index < bytes.length) {
            if (bytes[index] == '%'
                    && index + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[index + 1])
                    && HexFormat.isHexDigit(bytes[index + 2])) {
                text.append((byte)
                        (HexFormat.fromHexDigit(bytes[index + 1]) << 4 | HexFormat.fromHexDigit(bytes[index + 2])));
                index += 3;
            } else {
                text.append(bytes[index++]);
            }
        }
        return text.toString();
    }
}
