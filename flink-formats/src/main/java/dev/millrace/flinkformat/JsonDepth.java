package dev.millrace.flinkformat;

/** The limit on how deep a message may nest. It is that of Flink's parser, whose own complaint is often lost. */
final class JsonDepth {
    static final int LIMIT = 1000;

    private JsonDepth() {}

    /** Looks only at the first value, as Flink does, and stops at the first bracket too many. */
    static boolean isExceededBy(byte[] message) {
        int depth = 0;
        boolean inString = false;
        for (int index = 0; index < message.length && message.length > LIMIT; index++) {
            byte character = message[index];
            if (character == '"') {
                inString = !inString;
            } else if (inString) {
                index += character == '\\' ? 1 : 0;
            } else if ((character == '[' || character == '{') && ++depth > LIMIT) {
                return true;
            } else if ((character == ']' || character == '}') && --depth <= 0) {
                return false;
            }
        }
        return false;
    }
}
