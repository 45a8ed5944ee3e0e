package dev.millrace.connector.keyed;

import dev.millrace.catalog.Definition;
import dev.millrace.connector.Connector;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Lookup;
import dev.millrace.core.connect.Target;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A keyed table, used through its connector in rows of boxed values. Closing it drops it. */
public record TestTable(Connector.ForKeyedTables connector, Definition.Table definition) implements Closeable {
    /** Boxes strings and ints as vectors hold them. */
    public static List<Object> row(Object... values) {
        return Arrays.stream(values).map(TestTable::box).toList();
    }

    private static Object box(Object value) {
        if (value instanceof String string) {
            return Text.of(string);
        }
        return value instanceof Integer number ? (Object) number.longValue() : value;
    }

    public List<DataType> types() {
        return definition.columns().stream().map(Column::type).toList();
    }

    public Batch batch(List<List<Object>> rows) {
        return Batch.ofRows(types(), rows);
    }

    /** A job's writer, whose target has travelled as it does to a task. */
    public Target.Writer writer(Map<String, String> settings) throws IOException {
        return shipped(connector.target(definition, settings)).open(new Target.Context("job", 0, 1, List.of()));
    }

    /** A lookup of every column. */
    public Lookup.Client client() throws IOException {
        return shipped(connector.lookup(definition, allColumns())).connect();
    }

    public Findings insert(List<List<Object>> rows) throws IOException {
        return write(connector.insertion(definition), rows);
    }

    public Findings update(List<Integer> columns, List<List<Object>> rows) throws IOException {
        return write(connector.update(definition, columns), rows);
    }

    private Findings write(Target target, List<List<Object>> rows) throws IOException {
        Findings findings = new Findings();
        try (Target.Writer writer = target.open(new Target.Context("once", 0, 1, List.of()))) {
            writer.write(batch(rows), findings);
            writer.finish();
            writer.snapshot(1);
            writer.checkpointCompleted(1);
        }
        return findings;
    }

    public void delete(List<Object> keys) throws IOException {
        connector.delete(definition, consumer -> consumer.accept(keys(keys)));
    }

    public Vector keys(List<Object> keys) {
        Vector vector = Vector.create(types().get(0).storage(), keys.size());
        keys.forEach(vector::appendBoxed);
        return vector;
    }

    /** Each key's row, or null where it has none. */
    public List<List<Object>> find(Lookup.Client client, List<Object> keys) throws IOException {
        Lookup.Found found = client.find(new Batch(List.of(keys(keys)), keys.size()));
        return Arrays.stream(found.rowOfKey())
                .mapToObj(
                        row -> row == Lookup.Found.MISSING ? null : found.rows().row(row))
                .toList();
    }

    public List<List<Object>> find(List<Object> keys) throws IOException {
        try (Lookup.Client client = client()) {
            return find(client, keys);
        }
    }

    public List<List<Object>> scan() throws IOException {
        return scan(allColumns());
    }

    public List<List<Object>> scan(List<Integer> columns) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        connector.scan(
                definition,
                columns,
                ZoneOffset.UTC,
                batch -> IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row))));
        return rows;
    }

    @Override
    public void close() throws IOException {
        connector.drop(definition);
    }

    private List<Integer> allColumns() {
        return IntStream.range(0, definition.columns().size()).boxed().toList();
    }

    @SuppressWarnings("unchecked")
    private static <T extends Serializable> T shipped(T value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return (T) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
