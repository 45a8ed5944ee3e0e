package dev.millrace.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.type.DataType;
import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.GroupFunction;
import dev.millrace.expression.RowFailures;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFMax;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

/** What becomes of the failures of users' aggregates. */
@SuppressWarnings("deprecation")
class UserAggregatesTest {
    private static final List<Expr> NUMBER = List.of(new Expr.Input(0, DataType.INT));
    private static final Batch ROWS =
            Batch.ofRows(List.of(DataType.INT), List.of(List.of(2L), List.of(-1L), List.of(0L), List.of(5L)));

    /** Its {@code terminate} spoils its state. */
    public static class Mean extends UDAF {
        public static class Evaluator implements UDAFEvaluator {
            private Total total = new Total();

            @Override
            public void init() {
                total = new Total();
            }

            public boolean iterate(Integer value) {
                if (value < 0) {
                    throw new IllegalArgumentException("负数");
                } else if (value == 0) {
                    throw new NoClassDefFoundError("com/example/Zero");
                }
                total.count++;
                total.sum += value;
                return true;
            }

            public Total terminatePartial() {
                return total;
            }

            public boolean merge(Total other) {
                total.count += other.count;
                total.sum += other.sum;
                return true;
            }

            public Double terminate() {
                total.sum /= total.count;
                return total.sum;
            }
        }

        public static class Total {
            private int count;
            private double sum;
        }
    }

    @Test
    void anExceptionIsTheRowsAndAMissingClassIsNot() {
        check(HiveAggregate.of(FunctionClass.ofUser("mean", Mean.class), NUMBER, ZoneOffset.UTC)
                .open());
    }

    private static <S> void check(GroupFunction.Accumulator<S> mean) {
        S state = mean.create();
        mean.add(state, ROWS, 0);
        assertThatThrownBy(() -> mean.add(state, ROWS, 1))
                .extracting(failure -> RowFailures.reason("mean", (RuntimeException) failure))
                .isEqualTo("the function mean failed: java.lang.IllegalArgumentException: 负数");
        assertThatThrownBy(() -> mean.add(state, ROWS, 2))
                .satisfies(failure -> assertThatThrownBy(() -> RowFailures.reason("mean", (RuntimeException) failure))
                        .hasMessageContainingAll("cannot run", "com/example/Zero"));
        mean.add(state, ROWS, 3);
        assertThat(List.of(mean.resultOf(state), mean.resultOf(state))).containsOnly(3.5);
    }

    /** Gives the zones that its first and its last evaluator were told. */
    public static class Zone extends AbstractGenericUDAFResolver {
        @Override
        public GenericUDAFEvaluator getEvaluator(TypeInfo[] arguments) {
            return new GenericUDAFMax.GenericUDAFMaxEvaluator() {
                private String zone = "";

                @Override
                public void configure(MapredContext context) {
                    zone = context.getJobConf().get("hive.local.time.zone");
                }

                @Override
                public Object terminatePartial(AggregationBuffer buffer) {
                    return new Text(zone);
                }

                @Override
                public Object terminate(AggregationBuffer buffer) throws HiveException {
                    return super.terminate(buffer) + " " + zone;
                }
            };
        }
    }

    @Test
    void anAggregateIsToldTheSessionsZoneInEachPhase() {
        HiveAggregate zone = HiveAggregate.of(
                FunctionClass.ofUser("zone", Zone.class),
                List.of(new Expr.Input(0, DataType.STRING)),
                ZoneId.of("Pacific/Chatham"));
        assertThat(zone.open().resultOfNoRow()).hasToString("Pacific/Chatham Pacific/Chatham");
    }

    @Test
    void argumentsThatFitNoEvaluatorAreRefused() {
        assertThatThrownBy(() -> HiveAggregate.of(FunctionClass.ofUser("mean", Mean.class), List.of(), ZoneOffset.UTC))
                .hasMessage("cannot apply mean to ()");
    }
}
