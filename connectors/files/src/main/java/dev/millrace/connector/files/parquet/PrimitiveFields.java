package dev.millrace.connector.files.parquet;

import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import dev.millrace.core.value.WallClock;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Reads Parquet's primitive types as Millrace's. {@code clock} turns instants into wall-clock times. */
record PrimitiveFields(WallClock clock) {
    FieldReader reader(PrimitiveType field) throws IOException {
        LogicalTypeAnnotation meaning = field.getLogicalTypeAnnotation();
        if (meaning instanceof DecimalLogicalTypeAnnotation decimal
                && decimal.getPrecision() <= DataType.Decimal.MAX_PRECISION) {
            return decimal(new DataType.Decimal(decimal.getPrecision(), decimal.getScale()));
        } else if (meaning instanceof TimestampLogicalTypeAnnotation time) {
            return whole(DataType.TIMESTAMP, value -> timestamp(time, value));
        } else if (meaning instanceof DateLogicalTypeAnnotation) {
            return whole(DataType.DATE, value -> value);
        } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
            return whole(DataType.INT, value -> micros(time.getUnit(), value) / Times.MICROS_PER_MILLI);
        } else if (meaning instanceof IntLogicalTypeAnnotation integer) {
            return integer(integer);
        } else if (meaning == null) {
            return plain(field.getPrimitiveTypeName());
        } else if (List.of(
                        LogicalTypeAnnotation.stringType(),
                        LogicalTypeAnnotation.enumType(),
                        LogicalTypeAnnotation.jsonType())
                .contains(meaning)) {
            return bytes(DataType.STRING, PrimitiveFields::text);
        }
        throw new IOException("the file holds " + meaning + ", which Millrace has no type for");
    }

    private FieldReader plain(PrimitiveTypeName type) {
        return switch (type) {
            case BOOLEAN -> whole(DataType.BOOLEAN, value -> value);
            case INT32 -> whole(DataType.INT, value -> value);
            case INT64 -> whole(DataType.BIGINT, value -> value);
            case FLOAT -> whole(DataType.FLOAT, value -> value);
            case DOUBLE -> whole(DataType.DOUBLE, value -> value);
            case INT96 -> bytes(DataType.TIMESTAMP, value -> clock.toWallMicros(Int96.toEpochMicros(value)));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(DataType.BINARY, PrimitiveFields::text);
        };
    }

    private long timestamp(TimestampLogicalTypeAnnotation type, long value) {
        long micros = micros(type.getUnit(), value);
        return type.isAdjustedToUTC() ? clock.toWallMicros(micros) : micros;
    }

    private static long micros(LogicalTypeAnnotation.TimeUnit unit, long value) {
        return switch (unit) {
            case MILLIS -> Math.multiplyExact(value, Times.MICROS_PER_MILLI);
            case MICROS -> value;
            case NANOS -> Math.floorDiv(value, 1000);
        };
    }

    private static FieldReader integer(IntLogicalTypeAnnotation type) {
        if (type.isSigned()) {
            DataType signed = switch (type.getBitWidth()) {
                case Byte.SIZE -> DataType.TINYINT;
                case Short.SIZE -> DataType.SMALLINT;
                case Integer.SIZE -> DataType.INT;
                default -> DataType.BIGINT;
            };
            return whole(signed, value -> value);
        }
        return type.getBitWidth() < Long.SIZE
                ? whole(DataType.BIGINT, value -> Integer.toUnsignedLong((int) value))
                : whole(new DataType.Decimal(20, 0), value -> new BigDecimal(Long.toUnsignedString(value)));
    }

    private static FieldReader decimal(DataType.Decimal type) {
        Function<Binary, Object> fromBytes = value -> {
            BigInteger unscaled = new BigInteger(value.getBytesUnsafe());
            return type.storage() == Storage.LONG
                    ? Long.valueOf(unscaled.longValueExact())
                    : new BigDecimal(unscaled, type.scale());
        };
        return new FieldReader(type, consumer -> new Values(value -> value, fromBytes, consumer));
    }

    private static FieldReader whole(DataType type, LongFunction<Object> box) {
        return new FieldReader(type, consumer -> new Values(box, PrimitiveFields::text, consumer));
    }

    private static FieldReader bytes(DataType type, Function<Binary, Object> box) {
        return new FieldReader(type, consumer -> new Values(value -> value, box, consumer));
    }

    private static Object text(Binary value) {
        return Text.of(value.getBytes());
    }

    /** Parquet calls only the method for the field's physical type. */
    private static final class Values extends PrimitiveConverter {
        private final LongFunction<Object> fromWhole;
        private final Function<Binary, Object> fromBytes;
        private final Consumer<Object> consumer;

        Values(LongFunction<Object> fromWhole, Function<Binary, Object> fromBytes, Consumer<Object> consumer) {
            this.fromWhole = fromWhole;
            this.fromBytes = fromBytes;
            this.consumer = consumer;
        }

        @Override
        public void addBoolean(boolean value) {
            addLong(value ? 1 : 0);
        }

        @Override
        public void addInt(int value) {
            addLong(value);
        }

        @Override
        public void addLong(long value) {
            consumer.accept(fromWhole.apply(value));
        }

        @Override
        public void addFloat(float value) {
            addDouble(value);
        }

        @Override
        public void addDouble(double value) {
            consumer.accept(value);
        }

        @Override
        public void addBinary(Binary value) {
            consumer.accept(fromBytes.apply(value));
        }
    }
}
