package dev.millrace.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.batch.Vector;
import dev.millrace.core.time.JobClock;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import dev.millrace.expression.EvaluationContext;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.TableFunction;
import dev.millrace.expression.compile.Projection;
import dev.millrace.expression.table.TableFunctions;
import dev.millrace.expression.typing.Literals;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Our table functions against Hive's classes. */
class TableFunctionAgreementTest {
    private static final EvaluationContext CONTEXT = new EvaluationContext(ZoneOffset.UTC, JobClock.MACHINE);
    private static final DataType MAP = new DataType.MapOf(DataType.STRING, RandomValues.STRINGS);
    private static final List<String> NAMES = List.of("a", "名字", "x.y", "it's", "");
    private static final List<String> JSON_VALUES = List.of(
            "1",
            "-20",
            "2.5",
            "true",
            "null",
            "\"\"",
            "\"水车\"",
            "\"a\\\"b\\n\\u6c34\"",
            "\"tab\there\"",
            "[1, \"二\", null]",
            "{\"a\": {\"b\": [] }}",
            "12345678901234567890");

    static Stream<Arguments> calls() {
        return Stream.of(
                Arguments.of("explode", "Explode", columns(RandomValues.STRINGS)),
                Arguments.of("explode", "Explode", columns(new DataType.ArrayOf(RandomValues.PAIR))),
                Arguments.of("explode", "Explode", columns(MAP)),
                Arguments.of("posexplode", "PosExplode", columns(new DataType.ArrayOf(DataType.DOUBLE))),
                Arguments.of("inline", "Inline", columns(new DataType.ArrayOf(RandomValues.PAIR))),
                Arguments.of(
                        "stack",
                        "Stack",
                        List.of(
                                Literals.integer(3),
                                new Expr.Input(1, DataType.INT),
                                new Expr.Input(2, DataType.STRING),
                                new Expr.Input(3, DataType.INT),
                                new Expr.Input(4, DataType.STRING),
                                new Expr.Input(5, DataType.INT))));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void agreesWithHive(String name, String hiveClass, List<Expr> arguments) throws ClassNotFoundException {
        assertAgree(name, hiveClass, arguments, RandomValues.rows(arguments, 200, new Random(1)));
    }

    @Test
    void jsonTupleAgreesWithHive() throws ClassNotFoundException {
        Random random = new Random(1);
        List<Expr> arguments = Stream.concat(
                        columns(DataType.STRING).stream(), NAMES.stream().map(Literals::string))
                .toList();
        List<List<Object>> rows = new ArrayList<>();
        for (int row = 0; row < 500; row++) {
            boolean tidy = row % 4 > 0;
            String object = Stream.generate(() -> '"' + NAMES.get(random.nextInt(NAMES.size())) + "\" :"
                            + JSON_VALUES.get(random.nextInt(JSON_VALUES.size())))
                    .limit(random.nextInt(6))
                    .collect(Collectors.joining(tidy ? "," : ", ", tidy ? "{" : " {", tidy ? "}" : "}\r\n"));
            String document = switch (random.nextInt(12)) {
                case 0 -> null;
                case 1 -> "[" + object + "]";
                case 2 -> object.substring(0, random.nextInt(object.length()));
                default -> object;
            };
            rows.add(Stream.concat(Stream.of(document), NAMES.stream())
                    .<Object>map(text -> text == null ? null : Text.of(text))
                    .toList());
        }
        assertAgree(
                "json_tuple",
                "JSONTuple",
                arguments,
                Batch.ofRows(arguments.stream().map(Expr::type).toList(), rows));
    }

    private static void assertAgree(String name, String hiveClass, List<Expr> arguments, Batch rows)
            throws ClassNotFoundException {
        Class<?> type = Class.forName("org.apache.hadoop.hive.ql.udf.generic.GenericUDTF" + hiveClass);
        TableFunction hives = HiveTableFunction.of(FunctionClass.builtIn(name, type), arguments, ZoneOffset.UTC);
        TableFunctions.Bound ours = TableFunctions.bind(name, arguments);

        assertThat(ours.function().columns()).isEqualTo(hives.columns());
        assertThat(yielded(
                        ours.function(),
                        Projection.compile(ours.arguments(), CONTEXT).apply(rows)))
                .isNotEmpty()
                .containsExactlyElementsOf(yielded(hives, rows));
    }

    /** Each row that is yielded, after the number of the row that it came from. */
    private static List<String> yielded(TableFunction function, Batch arguments) {
        List<Vector> columns = function.columns().stream()
                .map(column -> Vector.create(column.type().storage(), 0))
                .toList();
        List<String> rows = new ArrayList<>();
        try (TableFunction.Generator generator = function.open(CONTEXT)) {
            IntStream.range(0, arguments.size())
                    .forEach(row -> generator.generate(arguments, row, new TableFunction.Output() {
                        @Override
                        public Vector column(int index) {
                            return columns.get(index);
                        }

                        @Override
                        public void endRow() {
                            rows.add(row + " " + new Batch(columns, rows.size() + 1).row(rows.size()));
                        }
                    }));
        }
        return rows;
    }

    private static List<Expr> columns(DataType type) {
        return List.of(new Expr.Input(0, type));
    }
}
