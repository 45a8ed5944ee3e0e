package dev.millrace.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.format.RowFormat;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.ValueText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a decoder made of some messages, which lay apart in one array with misleading bytes between them. */
record Decoded(List<DataType> types, Batch batch, Findings findings) {
    static List<Column> columns(DataType... types) {
        return IntStream.range(0, types.length)
                .mapToObj(index -> new Column("c" + index, types[index]))
                .toList();
    }

    static RowFormat delimited(String fields, String escape, String nullText) {
        return new RowFormat.Delimited(fields, escape, null, null, null, nullText);
    }

    static RowFormat serDe(String name, String... keysAndValues) {
        Map<String, String> properties = new HashMap<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            properties.put(keysAndValues[index], keysAndValues[index + 1]);
        }
        return new RowFormat.SerDe("some.pack." + name, properties);
    }

    static Decoded of(List<Column> columns, RowFormat format, String... messages) {
        return of(
                columns,
                format,
                Map.of(),
                all(columns),
                Stream.of(messages).map(text -> text.getBytes(UTF_8)).toList());
    }

    static List<Integer> all(List<Column> columns) {
        return IntStream.range(0, columns.size()).boxed().toList();
    }

    static Decoded of(
            List<Column> columns,
            RowFormat format,
            Map<String, String> properties,
            List<Integer> wanted,
            List<byte[]> messages) {
        Decoder decoder = shipped(
                        TextFormat.forStream(columns, format, properties).decoder(wanted, Map.of(), ZoneOffset.UTC))
                .create();
        // An earlier batch must leave no trace.
        List<byte[]> reversed = new ArrayList<>(messages);
        Collections.reverse(reversed);
        decoder.decode(pack(reversed), new Findings());
        Findings findings = new Findings();
        Batch batch = decoder.decode(pack(messages), findings);
        assertThat(batch.size()).isEqualTo(messages.size());
        return new Decoded(
                wanted.stream().map(index -> columns.get(index).type()).toList(), batch, findings);
    }

    /** The row's values unless it was removed, then its finding's kind. */
    String row(int row) {
        Findings.Finding finding = findings.byRow().get(row);
        String values = IntStream.range(0, types.size())
                .mapToObj(index ->
                        ValueText.of(types.get(index), batch.column(index).boxed(row)))
                .collect(Collectors.joining("|"));
        return (findings.isRemoved(row) ? "removed" : values)
                + (finding == null ? "" : " " + finding.kind().label());
    }

    List<String> rows() {
        return IntStream.range(0, batch.size()).mapToObj(this::row).toList();
    }

    String reason(int row) {
        return findings.byRow().get(row).reason();
    }

    private static Messages pack(List<byte[]> messages) {
        int count = messages.size();
        int[] starts = new int[count];
        int[] ends = new int[count];
        ByteBuilder bytes = new ByteBuilder();
        for (int index = 0; index < count; index++) {
            bytes.append("7,|\"é".substring(index % 6));
            starts[index] = bytes.length();
            bytes.append(messages.get(index));
            ends[index] = bytes.length();
        }
        long[] positions = LongStream.range(0, count).toArray();
        return new Messages(0, bytes.toByteArray(), starts, ends, positions, new long[count], count, count, 0);
    }

    private static Decoder.Factory shipped(Decoder.Factory factory) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(factory);
            out.flush();
            return (Decoder.Factory) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
