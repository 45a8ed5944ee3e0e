package dev.millrace.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Refuses the files that people mistake for text, which would otherwise be cut into rows of noise. */
public final class NotText {
    private static final int LONGEST_MARK = 4;
    private static final String UTF_16 = "it is UTF-16 text; save it as UTF-8";
    /** By how such a file begins. */
    private static final Map<String, String> REASONS = Map.of(
            "\377\376", UTF_16,
            "\376\377", UTF_16,
            "PK\3\4", "it is a workbook or a ZIP archive; save it as CSV, or unpack it",
            "\320\317\21\340", "it is a workbook; save it as CSV",
            "\37\213\10", "it is compressed; give it a name that ends in .gz");

    private NotText() {}

    /** The same input, from its start. It waits for no more than one line. */
    public static InputStream refusing(InputStream input) throws IOException {
        InputStream again = new BufferedInputStream(input);
        again.mark(LONGEST_MARK);
        byte[] head = new byte[LONGEST_MARK];
        int length = Math.max(again.read(head), 0);
        again.reset();
        String start = new String(head, 0, length, ISO_8859_1);
        for (Map.Entry<String, String> reason : REASONS.entrySet()) {
            if (start.startsWith(reason.getKey())) {
                throw new IOException(reason.getValue());
            }
        }
        return again;
    }
}
