package dev.millrace.connector.datagen;

import dev.millrace.connector.flink.DeclaredTable;
import dev.millrace.connector.flink.WithOptions;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.rowdata.FlinkTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Reads the options {@code fields.<path>.…} of a column, or of a part of one such as {@code tags.element}. */
record FieldOptions(DeclaredTable table, WithOptions options, String path, LogicalType type) {
    private static final int DEFAULT_STRING_LENGTH = 100;
    private static final long DEFAULT_ELEMENTS = 3;
    private static final int MAX_ELEMENTS = 100_000;
    private static final int MAX_MULTISET_COUNT = 10;
    private static final int DEFAULT_MAX_MONTHS = 120_000;

    Generator generator() {
        return options.choice(key("kind"), List.of("random", "sequence")).equals("sequence") ? sequence() : random();
    }

    private Generator sequence() {
        if (type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.DATE, LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE)) {
            // Flink takes the option for these types, and goes on as without it.
            return random();
        }
        if (!type.isAnyOf(
                LogicalTypeFamily.NUMERIC, LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)) {
            throw options.wrong(
                    key("kind"), "A sequence is of numbers, strings or bytes, and " + path + " is " + type + ".");
        }
        DataType held = FlinkTypes.heldAs(type);
        long most = held instanceof DataType.Decimal decimal
                ? largest(decimal.precision() - decimal.scale())
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValueExact()
                : largestWhole();
        long least = held instanceof DataType.Decimal ? -most : ~most;
        options.required(key("start"));
        options.required(key("end"));
        long start = options.whole(key("start"), least, most).orElseThrow();
        return new Generator.Sequence(
                start, options.whole(key("end"), start, most).orElseThrow(), held);
    }

    private Generator random() {
        double nullRate = options.parsed(
                        key("null-rate"), "a number from 0 to 1", Double::valueOf, rate -> rate >= 0 && rate <= 1)
                .orElse(0.0);
        return new Generator.Field(salt(), nullRate, values());
    }

    /** Columns differ by their position. The parts of one are told apart by the generator that holds them. */
    private int salt() {
        return table.columns().getFieldIndex(path);
    }

    private Generator values() {
        return switch (type.getTypeRoot()) {
            case BOOLEAN -> new Generator.Longs(0, 1);
            case TINYINT, SMALLINT, INTEGER, BIGINT, INTERVAL_DAY_TIME -> wholeNumbers(~largestWhole(), largestWhole());
            case INTERVAL_YEAR_MONTH -> wholeNumbers(0, DEFAULT_MAX_MONTHS);
            case FLOAT -> floatingNumbers(Float.MIN_VALUE, Float.MAX_VALUE);
            case DOUBLE -> floatingNumbers(Double.MIN_VALUE, Double.MAX_VALUE);
            case DECIMAL -> decimals((DataType.Decimal) FlinkTypes.heldAs(type));
            case CHAR, VARCHAR, BINARY, VARBINARY -> strings();
            case DATE -> new Generator.Dates(table.zone());
            case TIME_WITHOUT_TIME_ZONE -> new Generator.TimesOfDay(table.zone(), unitMillis());
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                new Generator.Timestamps(
                        options.duration(key("max-past")).orElse(Duration.ZERO).toMillis(),
                        unitMillis(),
                        FlinkTypes.heldAs(type).storage());
            case ARRAY -> repeated(part("element", 0));
            case MAP -> new Generator.Maps(repeated(part("key", 0)), repeated(part("value", 1)));
            case MULTISET ->
                new Generator.Maps(repeated(part("element", 0)), repeated(new Generator.Longs(0, MAX_MULTISET_COUNT)));
            case ROW ->
                new Generator.Lists(IntStream.range(0, type.getChildren().size())
                        .mapToObj(field -> part(((RowType) type).getFieldNames().get(field), field))
                        .toList());
            default ->
                throw new MillraceException(
                        "datagen cannot make " + path + " of " + table.name() + ", which is " + type,
                        "Declare it as a computed column.");
        };
    }

    private Generator wholeNumbers(long defaultLeast, long defaultMost) {
        long least = options.whole(key("min"), ~largestWhole(), largestWhole()).orElse(defaultLeast);
        long most = options.whole(key("max"), ~largestWhole(), largestWhole()).orElse(defaultMost);
        requireOrder(least <= most);
        return new Generator.Longs(least, most);
    }

    private Generator floatingNumbers(double smallest, double largest) {
        boolean single = type.is(LogicalTypeRoot.FLOAT);
        Function<String, Optional<Double>> bound = name ->
                options.parsed(key(name), "a " + type.copy(true), Double::valueOf, value -> Math.abs(value) <= largest);
        double least = bound.apply("min").orElse(smallest);
        double most = bound.apply("max").orElse(largest);
        requireOrder(least <= most);
        return new Generator.Doubles(least, most, single);
    }

    private Generator decimals(DataType.Decimal decimal) {
        BigDecimal largest = new BigDecimal(largest(decimal.precision()), decimal.scale());
        // Through a double, as in Flink, which also bounds the exponent.
        Function<String, Optional<BigDecimal>> bound =
                name -> options.parsed(key(name), "a number", text -> BigDecimal.valueOf(Double.parseDouble(text)));
        BigInteger least = bound.apply("min")
                .orElse(BigDecimal.ZERO)
                .max(largest.negate())
                .setScale(decimal.scale(), RoundingMode.CEILING)
                .unscaledValue();
        BigInteger most = bound.apply("max")
                .orElse(largest)
                .min(largest)
                .setScale(decimal.scale(), RoundingMode.FLOOR)
                .unscaledValue();
        requireOrder(least.compareTo(most) <= 0);
        return decimal.storage() == Storage.LONG
                ? new Generator.Longs(least.longValueExact(), most.longValueExact())
                : new Generator.WideDecimals(least, most, decimal.scale());
    }

    private Generator strings() {
        int declared = LogicalTypeChecks.getLength(type);
        boolean fixed = type.isAnyOf(LogicalTypeRoot.CHAR, LogicalTypeRoot.BINARY);
        int length = options.whole(key("length"), fixed ? declared : 0, declared)
                .map(Long::intValue)
                .orElse(declared == VarCharType.MAX_LENGTH ? DEFAULT_STRING_LENGTH : declared);
        boolean varies = options.flag(key("var-len"), false);
        if (varies && fixed) {
            throw options.wrong(
                    key("var-len"), "Declare " + path + " as VARCHAR or VARBINARY: " + type + " has one length.");
        }
        return new Generator.Strings(
                varies ? Math.min(1, length) : length, length, type.is(LogicalTypeFamily.CHARACTER_STRING));
    }

    private Generator part(String name, int child) {
        return new FieldOptions(
                        table, options, path + "." + name, type.getChildren().get(child))
                .random();
    }

    private Generator.Lists repeated(Generator element) {
        int length = options.whole(key("length"), 0, MAX_ELEMENTS)
                .orElse(DEFAULT_ELEMENTS)
                .intValue();
        return new Generator.Lists(Collections.nCopies(length, element));
    }

    private void requireOrder(boolean ordered) {
        if (!ordered) {
            throw new MillraceException(
                    "no " + type.copy(true) + " lies between '" + key("min") + "' and '" + key("max") + "' of "
                            + table.name(),
                    "Set both, with the smaller as the minimum.");
        }
    }

    private long largestWhole() {
        return switch (type.getTypeRoot()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER, INTERVAL_YEAR_MONTH -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    private static BigInteger largest(int digits) {
        return BigInteger.TEN.pow(digits).subtract(BigInteger.ONE);
    }

    /** The step between two times of the type, but no less than a millisecond. */
    private long unitMillis() {
        return BigInteger.TEN
                .pow(Math.max(0, 3 - LogicalTypeChecks.getPrecision(type)))
                .longValueExact();
    }

    private String key(String option) {
        return "fields." + path + "." + option;
    }
}
