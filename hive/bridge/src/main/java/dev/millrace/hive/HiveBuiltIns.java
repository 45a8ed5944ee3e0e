package dev.millrace.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.function.TypePattern;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Hive's functions that Millrace takes as they are. A class is loaded only when its function is asked for. */
public final class HiveBuiltIns {
    private static final String PACKAGE = "org.apache.hadoop.hive.ql.udf.";

    private static final Map<String, Entry> ENTRIES = read();

    /** @param parameters the types that a scalar function's arguments are cast to, or none to leave that to the class */
    private record Entry(String className, List<TypePattern> parameters) {}

    private HiveBuiltIns() {}

    public static Set<String> names() {
        return ENTRIES.keySet();
    }

    public static Optional<FunctionClass> find(String name) {
        return Optional.ofNullable(ENTRIES.get(name)).map(entry -> {
            try {
                return FunctionClass.builtIn(
                        name, Class.forName(PACKAGE + entry.className(), false, HiveBuiltIns.class.getClassLoader()));
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("Hive's library is incomplete", e);
            }
        });
    }

    static List<TypePattern> parameters(String name) {
        return requireNonNull(ENTRIES.get(name)).parameters();
    }

    private static Map<String, Entry> read() {
        Map<String, Entry> entries = new HashMap<>();
        try (InputStream table = requireNonNull(HiveBuiltIns.class.getResourceAsStream("built-ins.txt"))) {
            for (String line : new String(table.readAllBytes(), UTF_8).lines().toList()) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    List<String> words = List.of(line.split(" +"));
                    Entry entry = new Entry(
                            words.get(1),
                            words.stream().skip(2).map(TypePattern::new).toList());
                    Arrays.stream(words.get(0).split("\\|")).forEach(name -> entries.put(name, entry));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Map.copyOf(entries);
    }
}
