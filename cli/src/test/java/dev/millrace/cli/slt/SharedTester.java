package dev.millrace.cli.slt;

import dev.millrace.engine.home.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives every test class the same {@link ScriptTester}, so that the broker and Flink start once for them all. */
final class SharedTester implements ParameterResolver {
    /** JUnit closes it after the last test. */
    private record Running(ScriptTester tester, Path directory) implements AutoCloseable {
        static Running start() {
            try {
                Path directory = Files.createTempDirectory("millrace-scripts");
                return new Running(new ScriptTester(directory, Map.of()), directory);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            tester.close();
            FileTrees.delete(directory);
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == ScriptTester.class;
    }

    @Override
    public ScriptTester resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(Running.class, unused -> Running.start(), Running.class)
                .tester();
    }
}
