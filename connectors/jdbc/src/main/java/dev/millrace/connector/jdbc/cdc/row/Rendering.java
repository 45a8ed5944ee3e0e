package dev.millrace.connector.jdbc.cdc.row;

import java.io.Serializable;
import java.time.ZoneId;

/**
 * The options that say how values look.
 *
 * @param serverZone whose wall clock shows a TIMESTAMP
 * @param binary how bytes are given to a STRING column: {@code base64}, {@code hex}, or else as UTF-8
 * @param compactsJson whether JSON has no spaces between its parts
 * @param serverVersion such as 804 for 8.4, or 0 until it is known
 */
public record Rendering(ZoneId serverZone, String binary, boolean compactsJson, int serverVersion)
        implements Serializable {
    private static final int FIRST_WITH_POINTED_DOUBLES = 800;

    /** Takes JSON as MySQL prints it. Before 8.0 a query prints the double 1.0 as 1, so the binlog's has to lose its point too. */
    String json(String printed) {
        boolean dropsPoints = serverVersion < FIRST_WITH_POINTED_DOUBLES;
        StringBuilder json = new StringBuilder(printed.length());
        boolean inString = false;
        for (int index = 0; index < printed.length(); index++) {
            char character = printed.charAt(index);
            inString ^= character == '"';
            if (character == '\\') {
                json.append(character).append(printed.charAt(++index));
            } else if (!inString && dropsPoints && isZeroFraction(printed, index)) {
                index++;
            } else if (inString || character != ' ' || !compactsJson) {
                json.append(character);
            }
        }
        return json.toString();
    }

    private static boolean isZeroFraction(String json, int index) {
        return json.startsWith(".0", index)
                && (index + 2 == json.length() || !Character.isDigit(json.charAt(index + 2)));
    }
}
