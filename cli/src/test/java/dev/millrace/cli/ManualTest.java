package dev.millrace.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the manual's links to its pages, its options to the commands, and the two READMEs to each other. */
class ManualTest {
    private static final Path DOCS = Launch.ROOT.resolve("docs");
    private static final Map<String, CommandLine> COMMANDS = new CommandLine(Millrace.class).getSubcommands();
    private static final String FENCED = "(?ms)^```.*?^```";
    private static final String OPTION = "(?<![\\w-])(--[a-z][a-z-]*|-e\\b)";

    /** The page on commands describes these once, for all of them. */
    private static final Set<String> COMMON_OPTIONS = Set.of("--home", "--help", "--version");

    static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (Path directory : List.of(Launch.ROOT, DOCS, Launch.ROOT.resolve("examples"))) {
            try (Stream<Path> files = Files.list(directory)) {
                files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
            }
        }
        return pages;
    }

    /** The benchmarks' module checks {@code bench}, whose options are there. */
    static Stream<String> commands() {
        return COMMANDS.keySet().stream().filter(name -> !name.equals("bench"));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (String link : relativeLinks(page)) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(target).as("%s in %s", link, page).exists();
            if (parts.length > 1) {
                assertThat(anchors(target)).as("%s in %s", link, page).contains(parts[1]);
            }
        }
    }

    @Test
    void theContentsListEveryPage() throws IOException {
        assertThat(relativeLinks(DOCS.resolve("README.md")))
                .containsAll(pages().stream()
                        .filter(page -> page.startsWith(DOCS) && !page.endsWith("README.md"))
                        .map(page -> page.getFileName().toString())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void aCommandsSectionHasItsOptionsAndNoOthers(String command) throws IOException {
        String page = Files.readString(DOCS.resolve("commands.md"));
        List<String> sections = matches("(?ms)^## ([^\n]*\\b" + command + "\\b.*?)(?=^## |\\z)", page);
        assertThat(sections).as("the section on " + command).hasSize(1);
        String section = sections.get(0);

        assertThat(matches(OPTION, section))
                .containsAll(options(command)
                        .filter(option -> !COMMON_OPTIONS.contains(option))
                        .toList());
        List<String> commandsOfSection =
                List.of(section.lines().findFirst().orElseThrow().split(" and "));
        assertThat(matches(OPTION, String.join("\n", matches("(?m)^\\| (`[^`]*`)", section))))
                .isSubsetOf(
                        commandsOfSection.stream().flatMap(ManualTest::options).toList());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandLinesUseOptionsThatExist(Path page) throws IOException {
        String text = Files.readString(page).replace("\\\n", " ");
        for (String line : matches("(?:\\.|bin)/millrace +((?!bench\\b)[a-z]+[^`#\n]*)", text)) {
            String command = line.split(" ")[0];
            assertThat(COMMANDS).as("%s in %s", line, page).containsKey(command);
            assertThat(matches(OPTION, line))
                    .as("%s in %s", line, page)
                    .isSubsetOf(options(command).toList());
        }
    }

    @Test
    void theReadmesHaveTheSameCodeAndLinks() throws IOException {
        Path english = Launch.ROOT.resolve("README.md");
        Path chinese = Launch.ROOT.resolve("README.zh-CN.md");
        assertThat(code(chinese)).isNotEmpty().containsExactlyInAnyOrderElementsOf(code(english));
        assertThat(relativeLinks(chinese).stream().map(link -> link.replace("README.md", "README.zh-CN.md")))
                .hasSameElementsAs(relativeLinks(english).stream()
                        .map(link -> link.replace("README.md", "README.zh-CN.md"))
                        .toList());
    }

    /** Blocks without their comments, and spans. */
    private static List<String> code(Path page) throws IOException {
        return matches("(" + FENCED + "|`[^`]+`)", Files.readString(page).replaceAll(" +# .*", ""));
    }

    private static Stream<String> options(String name) {
        CommandLine command = requireNonNull(COMMANDS.get(name), name);
        return Stream.concat(Stream.of(command), command.getSubcommands().values().stream())
                .flatMap(each -> each.getCommandSpec().options().stream())
                .map(OptionSpec::longestName);
    }

    private static List<String> relativeLinks(Path page) throws IOException {
        return matches("]\\((?!https?:)([^)]*)\\)", prose(page).replaceAll("`[^`]*`", ""));
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Path page) throws IOException {
        return matches("(?m)^#+ (.*)", prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll(FENCED, "");
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
