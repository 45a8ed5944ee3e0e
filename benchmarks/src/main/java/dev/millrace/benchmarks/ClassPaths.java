package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The class paths of child JVMs: this module, and libraries that the build has listed. */
public final class ClassPaths {
    private ClassPaths() {}

    /** Flink with its own connectors, and none of Millrace's other modules. */
    public static String stockFlink() throws IOException {
        Path module = locationOf(ClassPaths.class);
        try (InputStream list = requireNonNull(ClassPaths.class.getResourceAsStream("stock-flink-classpath.txt"))) {
            return String.join(
                    File.pathSeparator,
                    module.toString(),
                    new String(list.readAllBytes(), UTF_8).strip(),
                    module.resolveSibling("flink-lib") + File.separator + "*");
        }
    }

    /** The jar or directory that holds a class. */
    public static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    static String millrace() throws IOException {
        Path module = locationOf(ClassPaths.class);
        return module
                + File.pathSeparator
                + Files.readString(module.resolveSibling("classpath.txt")).strip();
    }
}
