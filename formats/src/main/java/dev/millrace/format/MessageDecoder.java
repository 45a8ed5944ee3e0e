package dev.millrace.format;

import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Decoder;
import dev.millrace.core.connect.Findings;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.value.ByteBuilder;

/** Decodes messages of text: brings them into UTF-8, takes off byte-order marks and line ends, and skips empty ones. */
final class MessageDecoder implements Decoder {
    private final Encoding encoding;
    private final LineDecoder decoder;

    MessageDecoder(Encoding encoding, LineDecoder decoder) {
        this.encoding = encoding;
        this.decoder = decoder;
    }

    @Override
    public Batch decode(Messages messages, Findings findings) {
        Lines lines = new Lines(messages.bytes(), messages.starts(), messages.ends(), messages.count());
        if (!encoding.isUtf8()) {
            lines = converted(lines);
        }
        boolean atStart = messages.count() > 0 && messages.positions()[0] == 0;
        return decoder.decode(lines.trimmed(findings), atStart, findings);
    }

    @Override
    public String show(Messages messages, int message) {
        int start = messages.starts()[message];
        String text = encoding.show(messages.bytes(), start, messages.ends()[message]);
        int end = text.length();
        while (end > 0 && (text.charAt(end - 1) == '\n' || text.charAt(end - 1) == '\r')) {
            end--;
        }
        return text.substring(0, end);
    }

    private Lines converted(Lines lines) {
        int[] starts = new int[lines.count()];
        int[] ends = new int[lines.count()];
        ByteBuilder text = new ByteBuilder();
        for (int row = 0; row < lines.count(); row++) {
            starts[row] = text.length();
            encoding.appendAsUtf8(lines.bytes(), lines.starts()[row], lines.ends()[row], text);
            ends[row] = text.length();
        }
        return new Lines(text.bytes(), starts, ends, lines.count());
    }
}
