package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the manual's section on {@code bench} to the command. */
class BenchManualTest {
    private final CommandLine bench = BenchCommand.commandLine();

    @Test
    void namesExactlyItsOptions() throws IOException {
        List<String> options = Stream.concat(Stream.of(bench), bench.getSubcommands().values().stream())
                .flatMap(command -> command.getCommandSpec().options().stream())
                .filter(option -> !option.usageHelp())
                .map(OptionSpec::longestName)
                .toList();
        assertThat(documented("`(--[a-z-]+)")).hasSameElementsAs(options);
    }

    @Test
    void namesExactlyItsSubcommands() throws IOException {
        assertThat(documented("`bench ([a-z-]+)"))
                .hasSameElementsAs(bench.getSubcommands().keySet());
    }

    private static List<String> documented(String regex) throws IOException {
        String section = Files.readString(Path.of("../docs/commands.md"))
                .split("\n## bench\n")[1]
                .split("\n## ")[0];
        return Pattern.compile(regex)
                .matcher(section)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
