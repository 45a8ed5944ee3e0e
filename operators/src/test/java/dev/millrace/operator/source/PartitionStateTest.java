package dev.millrace.operator.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.value.Text;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PartitionStateTest {
    private final PartitionState.Serializer serializer = new PartitionState.Serializer();

    @Test
    void comesBackWithItsBookmarkAndNoticesAnyChangedByte() throws IOException {
        PartitionState state = new PartitionState(1, 2, 3, 4, 5, 6, Text.of("binlog.000007"));
        byte[] bytes = serializer.serialize(state);
        assertThat(serializer.deserialize(serializer.getVersion(), bytes)).isEqualTo(state);

        for (int at = 0; at < bytes.length; at++) {
            byte[] damaged = bytes.clone();
            damaged[at]++;
            assertThatThrownBy(() -> serializer.deserialize(serializer.getVersion(), damaged))
                    .hasMessageContaining("damaged");
        }
    }
}
