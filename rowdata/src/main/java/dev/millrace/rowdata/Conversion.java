package dev.millrace.rowdata;

import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Converts values of one of Flink's types between Flink's objects and the boxes that {@link FlinkTypes} holds them in.
 * One thread uses an instance.
 */
public final class Conversion {
    private static final int MILLIS_PRECISION = 3;
    private static final long NANOS_PER_MICRO = 1000;
    private static final BigInteger NANOS_PER_MILLI = BigInteger.valueOf(1_000_000);

    private final UnaryOperator<Object> toBox;
    private final UnaryOperator<Object> toFlink;

    private Conversion(UnaryOperator<Object> toBox, UnaryOperator<Object> toFlink) {
        this.toBox = toBox;
        this.toFlink = toFlink;
    }

    public static Conversion of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR ->
                new Conversion(
                        value -> Text.of(((StringData) value).toBytes().clone()),
                        box -> StringData.fromBytes(((Text) box).toByteArray()));
            case BINARY, VARBINARY ->
                new Conversion(value -> Text.of(((byte[]) value).clone()), box -> ((Text) box).toByteArray());
            case BOOLEAN -> new Conversion(value -> (Boolean) value ? 1L : 0L, box -> (Long) box != 0);
            case TINYINT -> integer(box -> ((Long) box).byteValue());
            case SMALLINT -> integer(box -> ((Long) box).shortValue());
            case INTEGER, DATE, TIME_WITHOUT_TIME_ZONE, INTERVAL_YEAR_MONTH -> integer(box -> ((Long) box).intValue());
            case BIGINT, INTERVAL_DAY_TIME, NULL -> integer(box -> box);
            case FLOAT -> new Conversion(value -> ((Float) value).doubleValue(), box -> ((Double) box).floatValue());
            case DOUBLE -> new Conversion(value -> value, box -> box);
            case DECIMAL -> decimal((DecimalType) type);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                timestamp(LogicalTypeChecks.getPrecision(type));
            case ARRAY -> array(type.getChildren().get(0));
            case MAP, MULTISET -> map(FlinkTypes.keyOf(type), FlinkTypes.valueOf(type));
            case ROW, STRUCTURED_TYPE -> row(LogicalTypeChecks.getFieldTypes(type));
            default -> serialized(InternalSerializers.create(type));
        };
    }

    /** The box shares nothing with the value, which Flink may reuse. */
    public @Nullable Object toBox(@Nullable Object value) {
        return value == null ? null : toBox.apply(value);
    }

    public @Nullable Object toFlink(@Nullable Object box) {
        return box == null ? null : toFlink.apply(box);
    }

    /** Like Flink's own rows, it keeps only milliseconds of a type that has no more. */
    static long micros(TimestampData time, int precision) {
        return time.getMillisecond() * Times.MICROS_PER_MILLI
                + (precision <= MILLIS_PRECISION ? 0 : time.getNanoOfMillisecond() / NANOS_PER_MICRO);
    }

    /** A field of the type NULL is NULL, whatever the row holds. */
    static RowData.FieldGetter getter(LogicalType type, int field) {
        return type.is(LogicalTypeRoot.NULL) ? row -> null : RowData.createFieldGetter(type.copy(true), field);
    }

    static TimestampData timestampOf(long micros) {
        return TimestampData.fromEpochMillis(Math.floorDiv(micros, Times.MICROS_PER_MILLI), (int)
                (Math.floorMod(micros, Times.MICROS_PER_MILLI) * NANOS_PER_MICRO));
    }

    private static Conversion integer(UnaryOperator<Object> toFlink) {
        return new Conversion(value -> ((Number) value).longValue(), toFlink);
    }

    private static Conversion decimal(DecimalType type) {
        int precision = type.getPrecision();
        int scale = type.getScale();
        // Flink's generated code may hand on a value at another scale than its type's.
        Function<Object, BigDecimal> scaled =
                value -> ((DecimalData) value).toBigDecimal().setScale(scale, RoundingMode.HALF_UP);
        return precision > DataType.Decimal.MAX_LONG_PRECISION
                ? new Conversion(scaled::apply, box -> DecimalData.fromBigDecimal((BigDecimal) box, precision, scale))
                : new Conversion(
                        value -> ((DecimalData) value).scale() == scale && ((DecimalData) value).isCompact()
                                ? ((DecimalData) value).toUnscaledLong()
                                : scaled.apply(value).unscaledValue().longValueExact(),
                        box -> DecimalData.fromUnscaledLong((Long) box, precision, scale));
    }

    private static Conversion timestamp(int precision) {
        if (precision <= FlinkTypes.MICROS_PRECISION) {
            return new Conversion(value -> micros((TimestampData) value, precision), box -> timestampOf((Long) box));
        }
        return new Conversion(
                value -> new BigDecimal(BigInteger.valueOf(((TimestampData) value).getMillisecond())
                        .multiply(NANOS_PER_MILLI)
                        .add(BigInteger.valueOf(((TimestampData) value).getNanoOfMillisecond()))),
                box -> {
                    BigInteger nanos = ((BigDecimal) box).toBigInteger();
                    BigInteger fraction = nanos.mod(NANOS_PER_MILLI);
                    return TimestampData.fromEpochMillis(
                            nanos.subtract(fraction).divide(NANOS_PER_MILLI).longValue(), fraction.intValue());
                });
    }

    private static Conversion array(LogicalType elementType) {
        Conversion element = of(elementType);
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(elementType.copy(true));
        return new Conversion(
                value -> {
                    @Nullable Object[] boxes = new Object[((ArrayData) value).size()];
                    for (int index = 0; index < boxes.length; index++) {
                        boxes[index] = element.toBox(getter.getElementOrNull((ArrayData) value, index));
                    }
                    return Arrays.asList(boxes);
                },
                box -> {
                    @Nullable Object[] values = new Object[((List<?>) box).size()];
                    for (int index = 0; index < values.length; index++) {
                        values[index] = element.toFlink(((List<?>) box).get(index));
                    }
                    return new GenericArrayData(values);
                });
    }

    private static Conversion map(LogicalType keyType, LogicalType valueType) {
        Conversion keys = array(keyType);
        Conversion values = array(valueType);
        Conversion key = of(keyType);
        Conversion element = of(valueType);
        return new Conversion(
                value -> {
                    Iterator<?> elements = ((List<?>) values.toBox.apply(((MapData) value).valueArray())).iterator();
                    Map<@Nullable Object, @Nullable Object> box = new LinkedHashMap<>();
                    ((List<?>) keys.toBox.apply(((MapData) value).keyArray()))
                            .forEach(each -> box.put(each, elements.next()));
                    return box;
                },
                box -> {
                    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                    ((Map<?, ?>) box).forEach((each, boxed) -> map.put(key.toFlink(each), element.toFlink(boxed)));
                    return new GenericMapData(map);
                });
    }

    private static Conversion row(List<LogicalType> types) {
        Conversion[] fields = types.stream().map(Conversion::of).toArray(Conversion[]::new);
        RowData.FieldGetter[] getters = IntStream.range(0, types.size())
                .mapToObj(field -> getter(types.get(field), field))
                .toArray(RowData.FieldGetter[]::new);
        return new Conversion(
                value -> {
                    @Nullable Object[] boxes = new Object[fields.length];
                    for (int field = 0; field < fields.length; field++) {
                        boxes[field] = fields[field].toBox(getters[field].getFieldOrNull((RowData) value));
                    }
                    return Arrays.asList(boxes);
                },
                box -> {
                    GenericRowData row = new GenericRowData(fields.length);
                    for (int field = 0; field < fields.length; field++) {
                        row.setField(field, fields[field].toFlink(((List<?>) box).get(field)));
                    }
                    return row;
                });
    }

    private static Conversion serialized(TypeSerializer<Object> serializer) {
        return new Conversion(
                value -> {
                    DataOutputSerializer out = new DataOutputSerializer(Long.BYTES);
                    try {
                        serializer.serialize(value, out);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    return Text.of(out.getCopyOfBuffer());
                },
                box -> {
                    try {
                        return serializer.deserialize(new DataInputDeserializer(((Text) box).toByteArray()));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }
}
