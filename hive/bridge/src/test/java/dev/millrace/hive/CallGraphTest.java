package dev.millrace.hive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTFParseUrlTuple;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which table functions count as keeping rows back. */
class CallGraphTest {
    abstract static class Base extends GenericUDTF {
        @Override
        public void process(Object[] arguments) throws HiveException {
            emit();
        }

        @Override
        public void close() throws HiveException {}

        void emit() {
            try {
                forward(new Object[0]);
            } catch (HiveException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static class FreesWhatItHas extends Base {
        private final List<Object> dictionary = new ArrayList<>();

        @Override
        public void process(Object[] arguments) {
            dictionary.forEach(word -> emit());
        }

        @Override
        public void close() {
            dictionary.clear();
        }
    }

    static class FlushesThroughItsBase extends Base {
        @Override
        public void close() {
            emit();
        }
    }

    static class FlushesThroughALambda extends Base {
        private final List<Runnable> flushes = List.of(this::emit);

        @Override
        public void close() {
            flushes.forEach(Runnable::run);
        }
    }

    static class FlushesThroughAnInnerClass extends Base {
        private final Runnable flush = new Flush();

        private class Flush implements Runnable {
            @Override
            public void run() {
                emit();
            }
        }

        @Override
        public void close() {
            flush.run();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Base.class, FreesWhatItHas.class, GenericUDTFParseUrlTuple.class})
    void theseForwardOnlyAsTheyProcess(Class<?> function) {
        assertThat(CallGraph.of(function).forwardsOutsideProcess()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(classes = {FlushesThroughItsBase.class, FlushesThroughALambda.class, FlushesThroughAnInnerClass.class})
    void theseMayKeepRowsBack(Class<?> function) {
        assertThat(CallGraph.of(function).forwardsOutsideProcess()).isTrue();
    }
}
