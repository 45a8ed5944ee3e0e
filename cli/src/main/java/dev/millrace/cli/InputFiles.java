package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that a user names. The name {@code -} stands for standard input. */
public final class InputFiles {
    static final Path STANDARD_INPUT = Path.of("-");

    private static final int MAX_SCRIPT_MEGABYTES = 64;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private InputFiles() {}

    /** For a name in which no shell has expanded {@code ~}, as after an equals sign. */
    static Path path(String name) {
        return name.startsWith("~/") ? HomeCommand.userDirectory().resolve(name.substring(2)) : Path.of(name);
    }

    /** A script in UTF-8. */
    public static Script script(Path file) {
        ByteBuffer bytes;
        try (InputStream in = open(file)) {
            bytes = ByteBuffer.wrap(in.readNBytes(MAX_SCRIPT_MEGABYTES << 20));
            if (bytes.limit() == MAX_SCRIPT_MEGABYTES << 20) {
                throw new MillraceException(
                        name(file) + " is too large: a script must be under " + MAX_SCRIPT_MEGABYTES + " MB",
                        "Load data with --input or produce.");
            }
        } catch (IOException e) {
            throw unreadable(file, e);
        }
        try {
            String text = UTF_8.newDecoder().decode(bytes).toString();
            return new Script(name(file), text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            long line = new String(bytes.array(), 0, bytes.position() + 1, ISO_8859_1)
                    .lines()
                    .count();
            throw new MillraceException(
                    name(file) + ":" + line + ": this script is not UTF-8 text",
                    "Save it as UTF-8. For a file in GBK: iconv -f GBK -t UTF-8");
        }
    }

    /** Fails now, before anything slow has started, if the file is missing. */
    static void requireExists(Path file) {
        if (!file.equals(STANDARD_INPUT) && !Files.exists(file)) {
            throw unreadable(file, new NoSuchFileException(file.toString()));
        }
    }

    static String name(Path file) {
        return file.equals(STANDARD_INPUT) ? "<stdin>" : file.toString();
    }

    static MillraceException unreadable(Path file, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "there is no such file"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new MillraceException("cannot read " + name(file) + ": " + reason);
    }

    private static InputStream open(Path file) throws IOException {
        return file.equals(STANDARD_INPUT) ? System.in : Files.newInputStream(file);
    }
}
