package dev.millrace.core.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ObjectVectorTest {
    @Test
    void countsWhatItsValuesHold() {
        Object value = Map.of(Text.of("key"), List.of(Text.of("x".repeat(1000)), Text.of("y".repeat(2000))));

        assertThat(Vector.repeat(Storage.OBJECT, value, 1000).byteSize()).isBetween(3_000_000L, 4_000_000L);
    }
}
