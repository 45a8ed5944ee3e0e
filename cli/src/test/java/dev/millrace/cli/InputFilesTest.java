package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFilesTest {
    private static final Charset GBK = Charset.forName("GBK");

    @TempDir
    Path directory;

    @Test
    void dropsAScriptsByteOrderMark() throws IOException {
        assertThat(InputFiles.script(file("\uFEFFSELECT '中'", UTF_8)).text()).isEqualTo("SELECT '中'");
    }

    @Test
    void namesTheLineThatIsNotUtf8() throws IOException {
        Path file = file("SELECT 1;\r\nSELECT 2;\rSELECT '中';", GBK);
        assertThatThrownBy(() -> InputFiles.script(file)).hasMessage(file + ":3: this script is not UTF-8 text");
    }

    private Path file(String text, Charset charset) throws IOException {
        return Files.writeString(directory.resolve("file"), text, charset);
    }
}
