package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What killed processes unpacked is removed, and nothing else. */
class NativeLibrariesTest {
    @Test
    void removesOnlyWhatDeadProcessesLeft(@TempDir Path temporary) throws IOException {
        long living = ProcessHandle.current().parent().orElseThrow().pid();
        Path inUse = Files.createDirectory(temporary.resolve("millrace-native-" + living + "-1"));
        Path unrelated = Files.createDirectory(temporary.resolve("millrace-native-notes"));
        for (long dead : List.of(999_999_999L, ProcessHandle.current().pid())) {
            Files.createFile(Files.createDirectory(temporary.resolve("millrace-native-" + dead + "-1"))
                    .resolve("library.so"));
        }

        Path own = NativeLibraries.claim(temporary);

        try (Stream<Path> left = Files.list(temporary)) {
            assertThat(left).containsExactlyInAnyOrder(own, inUse, unrelated);
        }
    }
}
