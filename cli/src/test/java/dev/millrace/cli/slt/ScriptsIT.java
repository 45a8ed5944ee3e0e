package dev.millrace.cli.slt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import dev.millrace.core.error.ErrorReport;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the project's test scripts, those of its examples, and the {@code slt} blocks of its manual. */
@ExtendWith(SharedTester.class)
class ScriptsIT {
    private static final Path SCRIPTS = Path.of("src/test/resources/scripts");

    private final ScriptTester tester;

    ScriptsIT(ScriptTester tester) {
        this.tester = tester;
    }

    @TestFactory
    Stream<DynamicTest> plainly() throws IOException {
        return tests(Stream.concat(read(SCRIPTS, ".slt"), read(Path.of("../examples"), ".slt")), false);
    }

    @TestFactory
    Stream<DynamicTest> withRestarts() throws IOException {
        return tests(read(SCRIPTS, ".slt"), true);
    }

    @TestFactory
    Stream<DynamicTest> manual() throws IOException {
        return tests(
                read(Path.of("../docs"), ".md")
                        .map(ScriptsIT::blocks)
                        .filter(page -> !page.text().isBlank()),
                false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
            query/SELECT 1/----/2                                        > t.slt:1:1: the rows are not the expected ones
            query rowsort/SELECT 1/----/1/1                              > t.slt:1:1: the rows are not the expected ones
            query/SELECT 1/----                                          > t.slt:1:1: the rows are not the expected ones
            query/SELECT 1 n UNION ALL SELECT 2 n ORDER BY n/----/2/1    > t.slt:1:1: the rows came in another order
            query/USE default/----                                       > t.slt:1:1: this record needs one query, and has 0
            //statement ok/USE default;/SELECT * FROM missing            > t.slt:5:15:
            statement error missing/SELECT 'missing'                     > t.slt:1:1: the statement should have failed
            statement error pelican/SELECT 'pelican' FROM missing        > t.slt:1:1: the statement failed, but its message lacks
            watch w/SELECT 1                                             > t.slt:1:1: this record needs one SELECT on streams
            //source missing.sql                                         > t.slt:3:1: cannot read missing.sql
            produce t partition 1/x                                      > t.slt:1:1: topic t
            """)
    void failsAtTheRightLine(String lines, String report) {
        assertThatThrownBy(() -> tester.run(new Script("t.slt", lines.replace('/', '\n')), false))
                .isInstanceOfSatisfying(
                        MillraceException.class,
                        e -> assertThat(ErrorReport.render(e)).startsWith(report));
    }

    private Stream<DynamicTest> tests(Stream<Script> scripts, boolean restarts) {
        List<Script> all = scripts.toList();
        assertThat(all).isNotEmpty();
        return all.stream()
                .map(script -> DynamicTest.dynamicTest(script.name(), () -> {
                    try {
                        tester.run(script, restarts);
                    } catch (MillraceException e) {
                        fail(ErrorReport.render(e), e);
                    }
                }));
    }

    private static Stream<Script> read(Path directory, String extension) throws IOException {
        List<Script> scripts = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(file -> file.toString().endsWith(extension))
                    .sorted()
                    .toList()) {
                scripts.add(new Script(file.toString(), Files.readString(file)));
            }
        }
        return scripts.stream();
    }

    /** Blanks all but the page's {@code slt} blocks, so that they keep their line numbers. */
    private static Script blocks(Script page) {
        StringBuilder text = new StringBuilder();
        boolean inside = false;
        for (String line : page.text().lines().toList()) {
            boolean fence = line.startsWith("```");
            inside = fence ? line.strip().equals("```slt") : inside;
            text.append(inside && !fence ? line : "").append('\n');
        }
        return new Script(page.name(), text.toString());
    }
}
