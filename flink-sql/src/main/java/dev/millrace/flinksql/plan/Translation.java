package dev.millrace.flinksql.plan;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.expression.Expr;
import dev.millrace.rowdata.Conversion;
import dev.millrace.rowdata.FlinkTypes;
import dev.millrace.sql.StatementLimits;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.Sarg;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * Puts one of Flink's expressions in Millrace's terms, which compile to a loop over a batch. It takes only those that
 * give Flink's result for every row: none that rounds, casts to a narrower type, compares floating numbers or may throw.
 */
final class Translation {
    /** What {@code DateTimeFormatter} and our own patterns read alike. */
    private static final Pattern NUMERIC_TIME =
            Pattern.compile("(?:yyyy(?!y)|([MdHms])\\1(?!\\1)|SSS(?!S)|[-:/.,_ ]){1,40}");

    private static final long MILLIS_PER_SECOND = 1000;
    private static final long MILLIS_PER_MINUTE = 60 * MILLIS_PER_SECOND;
    private static final long MILLIS_PER_HOUR = 60 * MILLIS_PER_MINUTE;
    private static final long MILLIS_PER_DAY = 24 * MILLIS_PER_HOUR;

    private final RexBuilder rex;
    private final Expr zone;

    /** Whether all parts so far could be translated. Once not, what the methods return means nothing. */
    private boolean exact = true;

    private int depth;

    private Translation(RexBuilder rex, ZoneId zone) {
        this.rex = rex;
        this.zone = new Expr.Literal(Text.of(TimeZone.getTimeZone(zone).getID()), DataType.STRING);
    }

    static Optional<Expr> of(RexNode expression, RexBuilder rex, ZoneId zone) {
        Translation translation = new Translation(rex, zone);
        return Optional.of(translation.value(expression)).filter(unused -> translation.exact);
    }

    private Expr value(RexNode expression) {
        RexNode bare = Expressions.withoutIdleCasts(expression);
        LogicalType type = Rels.type(bare);
        if (bare instanceof RexInputRef column) {
            return new Expr.Input(column.getIndex(), FlinkTypes.heldAs(type));
        } else if (bare instanceof RexLiteral literal && (literal.isNull() || hasPlainConstants(type))) {
            return new Expr.Literal(
                    Conversion.of(type).toBox(Expressions.valueOf(literal, type)), FlinkTypes.heldAs(type));
        }
        // Our expressions are walked and serialized by recursion, on threads whose stacks a cluster chooses.
        require(++depth <= StatementLimits.MAX_DEPTH);
        Expr value = exact ? compound(bare, type) : refuse();
        depth--;
        return value;
    }

    private Expr compound(RexNode expression, LogicalType type) {
        if (expression instanceof RexFieldAccess access && type.isNullable()) {
            return call(
                    "field",
                    List.of(
                            value(access.getReferenceExpr()),
                            whole(access.getField().getIndex())),
                    type);
        }
        return expression instanceof RexCall call ? call(call, call.getOperands(), type) : refuse();
    }

    private Expr call(RexCall call, List<RexNode> operands, LogicalType type) {
        return switch (call.getKind()) {
            case AND, OR, NOT, IS_NULL, IS_NOT_NULL ->
                call(call.getKind().name().toLowerCase(Locale.ROOT), values(operands), type);
            case EQUALS, NOT_EQUALS -> call(call.getOperator().getName(), comparable(operands, false), type);
            case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                call(call.getOperator().getName(), comparable(operands, true), type);
            case SEARCH -> search(call);
            case CASE -> choice(operands, type);
            case CAST -> widened(operands.get(0), type);
            case PLUS -> arithmetic("+", operands, type);
            case MINUS -> arithmetic("-", operands, type);
            case TIMES -> arithmetic("*", operands, type);
            case DIVIDE -> division("div", operands, type);
            case MOD -> division("%", operands, type);
            case ITEM -> item(operands.get(0), operands.get(1), type);
            case EXTRACT -> timeOfDay(operands.get(0), operands.get(1));
            default -> function(call.getOperator(), operands, type);
        };
    }

    /** Operators are told by identity, since a user's function may have the name of one of Flink's. */
    @SuppressWarnings("ReferenceEquality")
    private Expr function(SqlOperator operator, List<RexNode> operands, LogicalType type) {
        FunctionDefinition definition = operator instanceof BridgingSqlFunction bridge ? bridge.getDefinition() : null;
        if (definition == BuiltInFunctionDefinitions.COALESCE) {
            return call(
                    "coalesce",
                    operands.stream().map(operand -> widened(operand, type)).toList(),
                    type);
        } else if (definition == BuiltInFunctionDefinitions.TO_TIMESTAMP_LTZ) {
            return fromEpoch(operands, type);
        } else if (operator == FlinkSqlOperatorTable.DATE_FORMAT) {
            return formatted(operands.get(0), operands.get(1));
        } else if (operands.isEmpty() || !isText(Rels.type(operands.get(0)))) {
            return refuse();
        } else if (operator == FlinkSqlOperatorTable.LOWER || operator == FlinkSqlOperatorTable.UPPER) {
            return call(operator.getName().toLowerCase(Locale.ROOT), values(operands), type);
        } else if (operator == FlinkSqlOperatorTable.CONCAT || operator == FlinkSqlOperatorTable.CONCAT_FUNCTION) {
            require(operands.stream().map(Rels::type).allMatch(Translation::isText));
            return call("concat", values(operands), type);
        } else if (operator == FlinkSqlOperatorTable.SPLIT_INDEX) {
            require(!constantText(operands.get(1)).isEmpty()
                    && Rels.type(operands.get(2)).is(LogicalTypeRoot.INTEGER));
            return call("$split_index", values(operands), type);
        }
        return operator == FlinkSqlOperatorTable.REGEXP_EXTRACT ? extraction(values(operands), type) : refuse();
    }

    /** Flink counts an array's elements from 1. */
    private Expr item(RexNode collection, RexNode key, LogicalType type) {
        LogicalType keyType = Rels.type(key);
        if (Rels.type(collection).is(LogicalTypeRoot.ARRAY) && keyType.is(LogicalTypeRoot.INTEGER)) {
            Expr index = new Expr.Call("-", List.of(value(key), whole(1)), DataType.BIGINT);
            return call("subscript", List.of(value(collection), index), type);
        }
        require(Rels.type(collection) instanceof MapType map
                && (isText(keyType)
                        ? isString(map.getKeyType())
                        : isInteger(keyType) && keyType.is(map.getKeyType().getTypeRoot())));
        return call("subscript", List.of(value(collection), value(key)), type);
    }

    private Expr fromEpoch(List<RexNode> operands, LogicalType type) {
        Expr digits = operands.size() > 1 ? value(operands.get(1)) : whole(3);
        Object precision = digits instanceof Expr.Literal literal ? literal.value() : null;
        boolean inMillis = Objects.equals(precision, 3L);
        require(isInteger(Rels.type(operands.get(0))) && isMicros(type) && (inMillis || Objects.equals(precision, 0L)));
        Expr unitsPerDay = whole(inMillis ? MILLIS_PER_DAY : MILLIS_PER_DAY / MILLIS_PER_SECOND);
        return call("$from_epoch", List.of(value(operands.get(0)), unitsPerDay), type);
    }

    private Expr formatted(RexNode time, RexNode pattern) {
        require(isMicros(Rels.type(time))
                && NUMERIC_TIME.matcher(constantText(pattern)).matches());
        Expr wall = isInstant(time)
                ? new Expr.Call("$on_wall_clock", List.of(value(time), zone), DataType.TIMESTAMP)
                : value(time);
        return new Expr.Call("$flink_date_format", List.of(wall, value(pattern)), DataType.STRING);
    }

    private Expr extraction(List<Expr> arguments, LogicalType type) {
        Expr group = arguments.size() > 2 ? arguments.get(2) : whole(0);
        try {
            require(arguments.get(1) instanceof Expr.Literal pattern
                    && pattern.value() instanceof Text source
                    && group instanceof Expr.Literal literal
                    && literal.value() instanceof Long number
                    && number >= 0
                    && number <= Pattern.compile(source.toString()).matcher("").groupCount());
        } catch (PatternSyntaxException e) {
            return refuse();
        }
        return call("$flink_regexp_extract", List.of(arguments.get(0), arguments.get(1), group), type);
    }

    /** IN and BETWEEN with constants. */
    private Expr search(RexCall call) {
        RexNode subject = call.getOperands().get(0);
        LogicalType type = Rels.type(subject);
        Sarg<?> sarg = requireNonNull(((RexLiteral) call.getOperands().get(1)).getValueAs(Sarg.class));
        if (sarg.nullAs != RexUnknownAs.UNKNOWN || sarg.isAll() || sarg.isNone()) {
            return refuse();
        } else if (!(sarg.isPoints() || sarg.isComplementedPoints()) || !(isText(type) || isInteger(type))) {
            return isText(type) ? refuse() : value(RexUtil.expandSearch(rex, null, call));
        }
        LogicalType pointType = Rels.type(call.getOperands().get(1));
        if (isText(type) ? !isString(type) || !isText(pointType) : !isInteger(pointType)) {
            return refuse();
        }
        List<Expr> arguments = new ArrayList<>(List.of(value(subject)));
        (sarg.isPoints() ? sarg : sarg.negate()).rangeSet.asRanges().forEach(range -> {
            Object point = range.lowerEndpoint();
            arguments.add(
                    point instanceof NlsString text
                            ? new Expr.Literal(Text.of(text.getValue()), DataType.STRING)
                            : whole(((Number) point).longValue()));
        });
        Expr among = new Expr.Call("in", arguments, DataType.BOOLEAN);
        return sarg.isPoints() ? among : new Expr.Call("not", List.of(among), DataType.BOOLEAN);
    }

    /** The operands go when, then, when, then, ..., else. */
    private Expr choice(List<RexNode> operands, LogicalType type) {
        List<Expr> arguments = IntStream.range(0, operands.size())
                .mapToObj(index -> index % 2 == 0 && index < operands.size() - 1
                        ? value(operands.get(index))
                        : widened(operands.get(index), type))
                .toList();
        return call("case", arguments, type);
    }

    private Expr arithmetic(String operator, List<RexNode> operands, LogicalType type) {
        LogicalType left = Rels.type(operands.get(0));
        LogicalType right = Rels.type(operands.get(1));
        if (isInteger(left) && isInteger(right) && isInteger(type)) {
            return call(operator, values(operands), type);
        } else if (isMicros(left) && widens(left, type) && right.is(LogicalTypeRoot.INTERVAL_DAY_TIME)) {
            Expr millis = new Expr.Call(operator, List.of(whole(0), value(operands.get(1))), DataType.BIGINT);
            return call("$add_millis", List.of(value(operands.get(0)), millis), type);
        } else if (!isExact(left) || !isExact(right) || !type.is(LogicalTypeRoot.DECIMAL)) {
            return refuse();
        }
        require(
                operator.equals("*")
                        ? scale(type) == scale(left) + scale(right)
                                && wholeDigits(type) >= wholeDigits(left) + wholeDigits(right)
                        : scale(type) == Math.max(scale(left), scale(right))
                                && wholeDigits(type) > Math.max(wholeDigits(left), wholeDigits(right)));
        return call(
                operator,
                List.of(
                        decimal(operands.get(0), wholeDigits(left), scale(left)),
                        decimal(operands.get(1), wholeDigits(right), scale(right))),
                type);
    }

    /** Flink throws when it divides by zero, so the divisor must be another constant. */
    private Expr division(String operator, List<RexNode> operands, LogicalType type) {
        List<Expr> arguments = values(operands);
        require(isInteger(type)
                && operands.stream().map(Rels::type).allMatch(Translation::isInteger)
                && arguments.get(1) instanceof Expr.Literal divisor
                && divisor.value() instanceof Long number
                && number != 0);
        return call(operator, arguments, type);
    }

    /** As in Flink, the parts of a time before 1970 are negative. */
    private Expr timeOfDay(RexNode unit, RexNode time) {
        TimeUnitRange range = requireNonNull(((RexLiteral) unit).getValueAs(TimeUnitRange.class));
        require(isMicros(Rels.type(time)));
        Expr millis = isInstant(time)
                ? new Expr.Call("$wall_millis", List.of(value(time), zone), DataType.BIGINT)
                : Scans.millis(value(time));
        return switch (range) {
            case HOUR -> part(millis, MILLIS_PER_HOUR, MILLIS_PER_DAY);
            case MINUTE -> part(millis, MILLIS_PER_MINUTE, MILLIS_PER_HOUR);
            case SECOND -> part(millis, MILLIS_PER_SECOND, MILLIS_PER_MINUTE);
            default -> refuse();
        };
    }

    private static Expr part(Expr millis, long unitMillis, long periodMillis) {
        Expr inPeriod = new Expr.Call("%", List.of(millis, whole(periodMillis)), DataType.BIGINT);
        return new Expr.Call("div", List.of(inPeriod, whole(unitMillis)), DataType.BIGINT);
    }

    /** Two operands, held alike. Flink orders some strings by their UTF-16, so strings are only tested for equality. */
    private List<Expr> comparable(List<RexNode> operands, boolean ordered) {
        LogicalType left = Rels.type(operands.get(0));
        LogicalType right = Rels.type(operands.get(1));
        if (isExact(left) && isExact(right) && !(isInteger(left) && isInteger(right))) {
            int wholeDigits = Math.max(wholeDigits(left), wholeDigits(right));
            int scale = Math.max(scale(left), scale(right));
            return operands.stream()
                    .map(operand -> decimal(operand, wholeDigits, scale))
                    .toList();
        }
        require((isInteger(left) && isInteger(right))
                || (isText(left) && isText(right) && !ordered)
                || (left.is(right.getTypeRoot())
                        && ((isMicros(left) && isMicros(right))
                                || left.isAnyOf(LogicalTypeRoot.DATE, LogicalTypeRoot.BOOLEAN))));
        return values(operands);
    }

    /** A value as one of a type that has room for all its values. */
    private Expr widened(RexNode operand, LogicalType to) {
        LogicalType from = Rels.type(operand);
        if (RexUtil.isNullLiteral(operand, true)) {
            return new Expr.Literal(null, FlinkTypes.heldAs(to));
        } else if (isExact(from) && to.is(LogicalTypeRoot.DECIMAL)) {
            require(wholeDigits(from) <= wholeDigits(to) && scale(from) <= scale(to));
            return decimal(operand, wholeDigits(to), scale(to));
        }
        require(widens(from, to));
        return value(operand);
    }

    private Expr decimal(RexNode operand, int wholeDigits, int scale) {
        if (wholeDigits + scale > DataType.Decimal.MAX_PRECISION) {
            return refuse();
        }
        DataType type = new DataType.Decimal(wholeDigits + scale, scale);
        Expr value = value(operand);
        return value.type().equals(type) ? value : new Expr.Call("cast", List.of(value), type);
    }

    private List<Expr> values(List<RexNode> operands) {
        return operands.stream().map(this::value).toList();
    }

    /** Empty if it is no constant. */
    private String constantText(RexNode operand) {
        return value(operand) instanceof Expr.Literal literal && literal.value() instanceof Text text
                ? text.toString()
                : "";
    }

    private void require(boolean condition) {
        exact &= condition;
    }

    private Expr refuse() {
        exact = false;
        return new Expr.Literal(null, DataType.VOID);
    }

    private static Expr call(String function, List<Expr> arguments, LogicalType type) {
        return new Expr.Call(function, arguments, FlinkTypes.heldAs(type));
    }

    private static Expr whole(long value) {
        return new Expr.Literal(value, DataType.BIGINT);
    }

    /** Whether a cast changes nothing that a batch holds. */
    private static boolean widens(LogicalType from, LogicalType to) {
        if (isInteger(from) && isInteger(to)) {
            return wholeDigits(from) <= wholeDigits(to);
        } else if (isMicros(from) && isMicros(to) && from.is(to.getTypeRoot())) {
            return LogicalTypeChecks.getPrecision(from) <= LogicalTypeChecks.getPrecision(to);
        } else if (isText(from) && to instanceof VarCharType varying) {
            return LogicalTypeChecks.getLength(from) <= varying.getLength();
        }
        return from.copy(true).equals(to.copy(true));
    }

    private static boolean hasPlainConstants(LogicalType type) {
        return type.isAnyOf(LogicalTypeFamily.NUMERIC, LogicalTypeFamily.CHARACTER_STRING)
                || type.isAnyOf(LogicalTypeRoot.BOOLEAN, LogicalTypeRoot.DATE, LogicalTypeRoot.INTERVAL_DAY_TIME)
                || (type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE) && isMicros(type));
    }

    private static boolean isInteger(LogicalType type) {
        return type.is(LogicalTypeFamily.INTEGER_NUMERIC);
    }

    private static boolean isExact(LogicalType type) {
        return type.is(LogicalTypeFamily.EXACT_NUMERIC);
    }

    private static boolean isText(LogicalType type) {
        return type.is(LogicalTypeFamily.CHARACTER_STRING);
    }

    private static boolean isString(LogicalType type) {
        return type instanceof VarCharType varying && varying.getLength() == VarCharType.MAX_LENGTH;
    }

    /** Whether it is a timestamp that a batch holds as microseconds. */
    private static boolean isMicros(LogicalType type) {
        return type.isAnyOf(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE, LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                && !(FlinkTypes.heldAs(type) instanceof DataType.Decimal);
    }

    private static boolean isInstant(RexNode time) {
        return Rels.type(time).is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
    }

    private static int scale(LogicalType exact) {
        return LogicalTypeChecks.getScale(exact);
    }

    private static int wholeDigits(LogicalType exact) {
        return LogicalTypeChecks.getPrecision(exact) - scale(exact);
    }
}
