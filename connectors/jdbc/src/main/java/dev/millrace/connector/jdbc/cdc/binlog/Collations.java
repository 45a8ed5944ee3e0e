package dev.millrace.connector.jdbc.cdc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.jdbc.cdc.schema.LoggedStatement;
import dev.millrace.connector.jdbc.cdc.schema.MySqlCharsets;
import java.nio.charset.Charset;
import java.util.Map;

/** The character set of each of a server's collations, by number. A statement is logged in that of its session. */
public record Collations(Map<Integer, String> charsets) {
    private static final int FLAGS = 0;
    private static final int SQL_MODE = 1;
    private static final int AUTO_INCREMENT = 3;
    private static final int CHARSETS = 4;
    private static final int CATALOG = 6;
    private static final int LOAD_FIELDS_BYTES = 13;

    /** The statement of a QUERY or LOAD_QUERY event. */
    public LoggedStatement statementOf(Event event) {
        Fields fields = event.fields();
        fields.skip(2 * Integer.BYTES);
        int databaseLength = fields.oneByte();
        fields.skip(Short.BYTES);
        int variablesLength = (int) fields.unsigned(Short.BYTES);
        fields.skip(event.type() == Event.Type.LOAD_QUERY ? LOAD_FIELDS_BYTES : 0);
        Fields variables = new Fields(fields.copy(variablesLength), variablesLength);
        long sqlMode = 0;
        int collation = 0;
        // Variables have no lengths, but those that matter come first.
        while (collation == 0 && variables.remaining() > 0) {
            switch (variables.oneByte()) {
                case FLAGS, AUTO_INCREMENT -> variables.skip(Integer.BYTES);
                case SQL_MODE -> sqlMode = variables.unsigned(Long.BYTES);
                case CATALOG -> variables.skip(variables.oneByte());
                case CHARSETS -> collation = (int) variables.unsigned(Short.BYTES);
                default -> variables.skip(variables.remaining());
            }
        }
        String database = fields.text(databaseLength, UTF_8);
        fields.skip(1);
        Charset charset =
                MySqlCharsets.inJava(charsets.getOrDefault(collation, "")).orElse(UTF_8);
        return new LoggedStatement(database, fields.text(fields.remaining(), charset), sqlMode);
    }
}
