package dev.millrace.engine.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CancellationTest {
    @Test
    void itInterruptsOnlyWorkThatIsUnderWayAndGivesNoResult() {
        Cancellation cancellation = new Cancellation();
        List<Boolean> interrupted = new ArrayList<>();
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> cancellation.run(() -> {
                        cancellation.cancel();
                        return interrupted.add(Thread.currentThread().isInterrupted());
                    }))
                    .hasMessageContaining("shutting down");
        }
        cancellation.cancel();
        assertThat(interrupted).containsExactly(true);
        assertThat(Thread.interrupted()).isFalse();
    }
}
