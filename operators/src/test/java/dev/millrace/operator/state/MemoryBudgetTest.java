package dev.millrace.operator.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    @Test
    void lendsWhatIsSaidToBeUnusedUntilItIsNeeded() {
        MemoryBudget budget = new MemoryBudget(900);
        MemoryBudget.Share silent = budget.claim();
        MemoryBudget.Share small = budget.claim();
        MemoryBudget.Share large = budget.claim();
        small.use(10);
        large.use(500);
        assertThat(List.of(silent.bytes(), small.bytes(), large.bytes())).containsExactly(300L, 300L, 590L);

        small.use(250);
        assertThat(large.bytes()).isEqualTo(350);

        small.close();
        silent.close();
        assertThat(large.bytes()).isEqualTo(900);
    }
}
