package dev.millrace.connector.files.orc;

import dev.millrace.connector.files.format.Columnar;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Times;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** Writes one ORC file. Times are declared to be in UTC, so that a reader in any zone finds the same wall clock. */
final class OrcWriter implements Columnar.Writer {
    private final List<Column> columns;
    private final Writer writer;
    private final VectorizedRowBatch batch;

    OrcWriter(List<Column> columns, String codec, OutputStream file) throws IOException {
        this.columns = columns;
        TypeDescription schema = OrcTypes.toOrc(new DataType.StructOf(columns));
        Configuration configuration = new Configuration(false);
        OrcConf.DICTIONARY_IMPL.setString(configuration, "hash");
        OrcFile.WriterOptions options = OrcFile.writerOptions(configuration)
                .setSchema(schema)
                .compress(CompressionKind.valueOf(codec))
                .useUTCTimestamp(true)
                .setProlepticGregorian(true)
                .blockPadding(false)
                // Never used, but ORC would start a real one in its place.
                .fileSystem(new FilterFileSystem());
        options.physicalWriter(
                new PhysicalFsWriter(new FSDataOutputStream(file, null), options, new WriterEncryptionVariant[0]));
        writer = OrcFile.createWriter(new Path("/" + UUID.randomUUID()), options);
        StringDictionary.install(writer);
        batch = schema.createRowBatchV2();
    }

    @Override
    public void write(Batch rows) throws IOException {
        for (int column = 0; column < columns.size(); column++) {
            fill(batch.cols[column], columns.get(column).type(), rows.column(column), rows.size());
        }
        batch.size = rows.size();
        writer.addRowBatch(batch);
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private static void fill(ColumnVector target, DataType type, Vector source, int size) {
        target.ensureSize(size, false);
        boolean[] nulls = source.nulls();
        target.noNulls = nulls == null;
        if (nulls == null) {
            Arrays.fill(target.isNull, 0, size, false);
        } else {
            System.arraycopy(nulls, 0, target.isNull, 0, size);
        }
        if (target instanceof TimestampColumnVector times) {
            fillTimes(times, ((LongVector) source).values(), size);
        } else if (target instanceof LongColumnVector longs) {
            if (longs instanceof DateColumnVector dates) {
                dates.setUsingProlepticCalendar(true);
            }
            System.arraycopy(((LongVector) source).values(), 0, longs.vector, 0, size);
        } else if (target instanceof DoubleColumnVector doubles) {
            System.arraycopy(((DoubleVector) source).values(), 0, doubles.vector, 0, size);
        } else if (target instanceof BytesColumnVector texts) {
            fillTexts(texts, (BytesVector) source, size);
        } else if (target instanceof DecimalColumnVector decimals) {
            for (int row = 0; row < size; row++) {
                if (source.boxed(row) instanceof BigDecimal number) {
                    decimals.vector[row].set(HiveDecimal.create(number));
                }
            }
        } else if (type instanceof DataType.ArrayOf array) {
            ListColumnVector lists = (ListColumnVector) target;
            fillElements(lists, lists.child, array.element(), source, size, list -> (List<?>) list);
        } else if (type instanceof DataType.MapOf map) {
            MapColumnVector maps = (MapColumnVector) target;
            fillElements(maps, maps.keys, map.key(), source, size, entries -> ((Map<?, ?>) entries).keySet());
            fillElements(maps, maps.values, map.value(), source, size, entries -> ((Map<?, ?>) entries).values());
        } else {
            fillFields((StructColumnVector) target, ((DataType.StructOf) type).fields(), source, size);
        }
    }

    private static void fillTimes(TimestampColumnVector target, long[] micros, int size) {
        target.setIsUTC(true);
        target.setUsingProlepticCalendar(true);
        for (int row = 0; row < size; row++) {
            target.time[row] = Math.floorDiv(micros[row], Times.MICROS_PER_MILLI);
            target.nanos[row] = (int) Math.floorMod(micros[row], Times.MICROS_PER_SECOND) * 1000;
        }
    }

    private static void fillTexts(BytesColumnVector target, BytesVector source, int size) {
        int[] starts = source.starts();
        int[] ends = source.ends();
        Arrays.fill(target.vector, 0, size, source.bytes());
        System.arraycopy(starts, 0, target.start, 0, size);
        for (int row = 0; row < size; row++) {
            target.length[row] = ends[row] - starts[row];
        }
    }

    private static void fillElements(
            MultiValuedColumnVector target,
            ColumnVector child,
            DataType type,
            Vector source,
            int size,
            Function<Object, Collection<?>> elementsOf) {
        Vector elements = Vector.create(type.storage(), size);
        for (int row = 0; row < size; row++) {
            target.offsets[row] = elements.size();
            Object value = source.boxed(row);
            if (value != null) {
                elementsOf.apply(value).forEach(elements::appendBoxed);
            }
            target.lengths[row] = elements.size() - target.offsets[row];
        }
        target.childCount = elements.size();
        fill(child, type, elements, elements.size());
    }

    private static void fillFields(StructColumnVector target, List<Column> fields, Vector source, int size) {
        for (int field = 0; field < fields.size(); field++) {
            DataType type = fields.get(field).type();
            Vector values = Vector.create(type.storage(), size);
            for (int row = 0; row < size; row++) {
                values.appendBoxed(source.boxed(row) instanceof List<?> struct ? struct.get(field) : null);
            }
            fill(target.fields[field], type, values, size);
        }
    }
}
