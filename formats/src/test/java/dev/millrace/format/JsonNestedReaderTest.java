package dev.millrace.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.type.Column;
import dev.millrace.core.type.DataType;
import dev.millrace.core.value.Text;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonNestedReaderTest {
    private static final String REFUSED = "refused";
    private static final List<String> KEYS = List.of("a", "B", "c", "7", "");
    private static final List<String> SCALARS =
            List.of("1", "-0", "2.50", "\"3\"", "\"\"", "\"数\"", "\"[1]\"", "true", "null", "1e2", "\"\\n\"");

    private final JsonNestedReader reader = new JsonNestedReader(new Scalars(ZoneOffset.UTC));
    private final Random random = new Random(1);

    @Test
    void plainTextIsReadAsTheParserReadsIt() {
        int accepted = 0;
        for (int round = 0; round < 20_000; round++) {
            DataType type = nestedType(2);
            String json = value(type);
            Object plain = read(type, json);
            // Only the parser takes a tab.
            assertThat(plain).as("%s as %s", json, type).isEqualTo(read(type, "\t" + json));
            accepted += REFUSED.equals(plain) ? 0 : 1;
        }
        assertThat(accepted).isBetween(5_000, 19_000);
    }

    private Object read(DataType type, String json) {
        Text text = Text.of(json);
        try {
            return reader.read(type, text.bytes(), text.start(), text.end());
        } catch (Misfit misfit) {
            return REFUSED;
        }
    }

    private DataType nestedType(int depth) {
        return switch (random.nextInt(3)) {
            case 0 -> new DataType.ArrayOf(type(depth - 1));
            case 1 -> new DataType.MapOf(random.nextInt(5) == 0 ? DataType.INT : DataType.STRING, type(depth - 1));
            default ->
                new DataType.StructOf(List.of(new Column("a", type(depth - 1)), new Column("b", DataType.STRING)));
        };
    }

    private DataType type(int depth) {
        return depth >= 0 && random.nextBoolean()
                ? nestedType(depth)
                : random.nextInt(3) == 0 ? DataType.DOUBLE : DataType.STRING;
    }

    /** Now and then it is of another type. */
    private String value(DataType declared) {
        DataType type = random.nextInt(20) == 0 ? type(0) : declared;
        int size = random.nextInt(200) == 0 ? PlainJson.MAX_MEMBERS + random.nextInt(2) : random.nextInt(4);
        if (type instanceof DataType.ArrayOf array) {
            return IntStream.range(0, size)
                    .mapToObj(element -> value(array.element()))
                    .collect(Collectors.joining(", ", "[", "]"));
        } else if (!Scalars.isNested(type)) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        }
        DataType member = type instanceof DataType.MapOf map
                ? map.value()
                : ((DataType.StructOf) type).fields().get(0).type();
        return IntStream.range(0, size)
                .mapToObj(entry -> '"' + KEYS.get(random.nextInt(KEYS.size())) + "\":" + value(member))
                .collect(Collectors.joining(",", "{", " }"));
    }
}
