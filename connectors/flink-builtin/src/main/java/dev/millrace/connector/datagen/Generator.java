package dev.millrace.connector.datagen;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.BytesVector;
import dev.millrace.core.batch.DoubleVector;
import dev.millrace.core.batch.LongVector;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the values of one column, or of one part of a nested column, as a batch holds them. */
sealed interface Generator extends Serializable {
    Vector generate(Draws draws);

    /** About how much memory a value takes. */
    default double valueBytes() {
        return Long.BYTES;
    }

    static double rowBytes(List<Generator> generators) {
        return Long.BYTES
                + generators.stream().mapToDouble(Generator::valueBytes).sum();
    }

    private static LongVector longs(Draws draws, IntToLongFunction value) {
        long[] values = new long[draws.count()];
        Arrays.setAll(values, value);
        return new LongVector(values, null, values.length);
    }

    private static Vector boxes(Storage storage, Draws draws, IntFunction<@Nullable Object> value) {
        Vector vector = Vector.create(storage, draws.count());
        for (int row = 0; row < draws.count(); row++) {
            vector.appendBoxed(value.apply(row));
        }
        return vector;
    }

    /** A field, with random numbers of its own, that is NULL in a share of the rows. */
    record Field(int salt, double nullRate, Generator values) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            Draws own = draws.branch(salt);
            Vector all = values.generate(own.branch(0));
            return nullRate == 0
                    ? all
                    : boxes(all.storage(), draws, row -> own.fraction(row) < nullRate ? null : all.boxed(row));
        }

        @Override
        public double valueBytes() {
            return values.valueBytes();
        }
    }

    /** Whole numbers, or the unscaled values of decimals. Both bounds are included. */
    record Longs(long least, long most) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            long[] values = new long[draws.count()];
            for (int row = 0; row < values.length; row++) {
                values[row] = draws.between(row, least, most);
            }
            return new LongVector(values, null, values.length);
        }
    }

    /** FLOAT values if {@code single}, else DOUBLE. */
    record Doubles(double least, double most, boolean single) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            double[] values = new double[draws.count()];
            for (int row = 0; row < values.length; row++) {
                double fraction = draws.fraction(row);
                // The difference of the bounds could overflow.
                double value = Math.max(least, Math.min(most, least * (1 - fraction) + most * fraction));
                values[row] = single ? (float) value : value;
            }
            return new DoubleVector(values, null, values.length);
        }
    }

    /** Decimals of more than 18 digits, between two unscaled values. */
    record WideDecimals(BigInteger least, BigInteger most, int scale) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            BigInteger span = most.subtract(least).add(BigInteger.ONE);
            return boxes(Storage.OBJECT, draws, row -> {
                ByteBuffer bits = ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(draws.bits(row))
                        .putLong(Draws.nth(draws.bits(row), 0));
                return new BigDecimal(
                        new BigInteger(1, bits.array())
                                .multiply(span)
                                .shiftRight(2 * Long.SIZE)
                                .add(least),
                        scale);
            });
        }
    }

    /** Hexadecimal digits if {@code text}, else any bytes. */
    record Strings(int shortest, int longest, boolean text) implements Generator {
        private static final VarHandle WORDS =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        private static final long EACH_BYTE = 0x0101010101010101L;

        @Override
        public Vector generate(Draws draws) {
            int[] starts = new int[draws.count()];
            int[] ends = new int[draws.count()];
            byte[] bytes = new byte[draws.count() * longest + Long.BYTES];
            int end = 0;
            for (int row = 0; row < starts.length; row++) {
                starts[row] = end;
                end += (int) draws.between(row, shortest, longest);
                ends[row] = end;
                long seed = draws.bits(row);
                for (int at = starts[row]; at < end; at += Long.BYTES) {
                    long bits = Draws.nth(seed, at - starts[row]);
                    WORDS.set(bytes, at, text ? hexadecimal(bits) : bits);
                }
            }
            return new BytesVector(bytes, starts, ends, null, starts.length);
        }

        /** Turns the low half of each byte into its digit. Adding 6 carries exactly where the digit is a letter. */
        private static long hexadecimal(long bits) {
            long digits = bits & 0xF * EACH_BYTE;
            long letters = (digits + 6 * EACH_BYTE) >>> 4 & EACH_BYTE;
            return digits + '0' * EACH_BYTE + letters * ('a' - '0' - 10);
        }

        @Override
        public double valueBytes() {
            return Long.BYTES + (double) longest;
        }
    }

    /** The time that a row is made, less up to {@code maxPastMillis}, cut to a multiple of {@code unitMillis}. */
    record Timestamps(long maxPastMillis, long unitMillis, Storage storage) implements Generator {
        private static final int NANO_DIGITS = 6;

        @Override
        public Vector generate(Draws draws) {
            return storage == Storage.LONG
                    ? longs(draws, row -> millis(draws, row) * Times.MICROS_PER_MILLI)
                    : boxes(
                            storage,
                            draws,
                            row -> BigDecimal.valueOf(millis(draws, row)).movePointRight(NANO_DIGITS));
        }

        private long millis(Draws draws, int row) {
            long millis = draws.times()[row] - draws.between(row, 0, maxPastMillis);
            return millis - Math.floorMod(millis, unitMillis);
        }
    }

    /** The date on which a row is made. */
    record Dates(ZoneId zone) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            return longs(
                    draws,
                    row -> LocalDate.ofInstant(Instant.ofEpochMilli(draws.times()[row]), zone)
                            .toEpochDay());
        }
    }

    /** The time of day at which a row is made, cut to a multiple of {@code unitMillis}. */
    record TimesOfDay(ZoneId zone, long unitMillis) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            return longs(draws, row -> {
                long millis =
                        Instant.ofEpochMilli(draws.times()[row]).atZone(zone).getLong(ChronoField.MILLI_OF_DAY);
                return millis - millis % unitMillis;
            });
        }
    }

    /** Arrays, whose parts are their elements, and rows, whose parts are their fields. */
    record Lists(List<Generator> parts) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            Batch values = partsOf(draws);
            return boxes(Storage.OBJECT, draws, values::row);
        }

        private Batch partsOf(Draws draws) {
            return new Batch(
                    IntStream.range(0, parts.size())
                            .mapToObj(part -> parts.get(part).generate(draws.branch(part)))
                            .toList(),
                    draws.count());
        }

        @Override
        public double valueBytes() {
            return 2 * rowBytes(parts);
        }
    }

    /** Maps and multisets. A key that is drawn twice makes one entry. */
    record Maps(Lists keys, Lists values) implements Generator {
        @Override
        public Vector generate(Draws draws) {
            Batch drawnKeys = keys.partsOf(draws.branch(0));
            Batch drawnValues = values.partsOf(draws.branch(1));
            return boxes(Storage.OBJECT, draws, row -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (int entry = 0; entry < keys.parts().size(); entry++) {
                    map.put(
                            drawnKeys.column(entry).boxed(row),
                            drawnValues.column(entry).boxed(row));
                }
                return map;
            });
        }

        @Override
        public double valueBytes() {
            return keys.valueBytes() + values.valueBytes();
        }
    }

    /** The numbers from {@code start} to {@code end}, as values of a type. */
    record Sequence(long start, long end, DataType type) implements Generator {
        /** A sequence too long to count never ends. */
        long length() {
            long length = end - start + 1;
            return length > 0 ? length : Schedule.ENDLESS;
        }

        @Override
        public Vector generate(Draws draws) {
            long[] rows = draws.rows();
            if (type.storage() == Storage.LONG) {
                long unit = type instanceof DataType.Decimal decimal
                        ? BigInteger.TEN.pow(decimal.scale()).longValueExact()
                        : 1;
                return longs(draws, row -> (start + rows[row]) * unit);
            }
            return boxes(type.storage(), draws, row -> box(start + rows[row]));
        }

        private Object box(long number) {
            if (type instanceof DataType.Decimal decimal) {
                return BigDecimal.valueOf(number).setScale(decimal.scale());
            }
            return switch ((DataType.Simple) type) {
                case FLOAT -> (double) (float) number;
                case DOUBLE -> (double) number;
                case BINARY ->
                    Text.of(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
                default -> Text.of(Long.toString(number));
            };
        }
    }
}
