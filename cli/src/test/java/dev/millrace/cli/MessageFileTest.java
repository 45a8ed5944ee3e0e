package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class MessageFileTest {
    private static final Charset GBK = Charset.forName("GBK");

    private final List<String> notices = new ArrayList<>();
    private final List<String> places = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void splitsLinesAtAnyLineEnd() throws IOException {
        Path file = file("a.txt", "\uFEFFa\r\n\"b\n\nc\"\rd", UTF_8);
        assertThat(messages(file, UTF_8)).containsExactly("a", "\"b", "", "c\"", "d");
        assertThat(messages(file("empty", "", UTF_8), UTF_8, "--skip-header")).isEmpty();
    }

    @Test
    void saysWhichHeaderItLeftOut() throws IOException {
        Path file = file("a.csv", "Report\n\nid,note\n1,a\n", UTF_8);
        assertThat(messages(file, UTF_8, "--skip-lines=1", "--skip-header")).containsExactly("1,a");
        assertThat(notices).containsExactly(file + ": left out the header 'id,note'");
        assertThat(places).containsExactly(file + ", line 4");
    }

    @Test
    void keepsAQuotedFieldOfCsvTogether() throws IOException {
        Path file = file("A.CSV", "1;\"温\r\n度\"\n;\n2;\"open\n3;\"億\"\n", GBK);
        assertThat(messages(file, GBK)).containsExactly("1;\"温\r\n度\"", "2;\"open", "3;\"億\"");
        assertThat(notices).hasSize(2).allMatch(notice -> notice.endsWith("--rows lines."));
        assertThat(messages(file, GBK, "--rows=LINES")).hasSize(5);
    }

    @Test
    void sendsEachObjectOfJsonWhichHasNoHeader() throws IOException {
        Path file = directory.resolve("a.json.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write("[\n {\n  \"a\": [1]\n },\n {}, {\"a\": 2}\n]\n".getBytes(UTF_8));
        }
        assertThat(messages(file, UTF_8, "--skip-header")).containsExactly("{\n  \"a\": [1]\n }", "{}", "{\"a\": 2}");
    }

    @Test
    void refusesUtf16() throws IOException {
        Path file = file("a", "a\nb\n", UTF_16);
        assertThatThrownBy(() -> messages(file, UTF_8))
                .hasMessage("cannot read " + file + ": it is UTF-16 text; save it as UTF-8");
    }

    private Path file(String name, String text, Charset charset) throws IOException {
        return Files.writeString(directory.resolve(name), text, charset);
    }

    private List<String> messages(Path file, Charset charset, String... arguments) {
        List<String> texts = new ArrayList<>();
        MessageFile.read(file, CommandLine.populateCommand(new MessageOptions(), arguments), notices::add, messages -> {
            while (messages.hasNext()) {
                texts.add(new String(messages.next(), charset));
                places.add(messages.place());
            }
            return texts.size();
        });
        return texts;
    }
}
