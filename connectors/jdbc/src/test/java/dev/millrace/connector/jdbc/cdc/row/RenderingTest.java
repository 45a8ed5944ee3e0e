package dev.millrace.connector.jdbc.cdc.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class RenderingTest {
    private static final String JSON = "{\"a b\": [1.0, 1.05, \"2.0 \\\" \\\\\"], \"c\": 3.0}";

    @Test
    void changesJsonOnlyOutsideItsStrings() {
        assertThat(new Rendering(ZoneOffset.UTC, "", false, 804).json(JSON)).isEqualTo(JSON);
        assertThat(new Rendering(ZoneOffset.UTC, "", true, 804).json(JSON))
                .isEqualTo("{\"a b\":[1.0,1.05,\"2.0 \\\" \\\\\"],\"c\":3.0}");
        assertThat(new Rendering(ZoneOffset.UTC, "", false, 507).json(JSON))
                .isEqualTo("{\"a b\": [1, 1.05, \"2.0 \\\" \\\\\"], \"c\": 3}");
    }
}
