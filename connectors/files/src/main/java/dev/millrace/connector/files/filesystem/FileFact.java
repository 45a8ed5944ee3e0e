package dev.millrace.connector.files.filesystem;

import dev.millrace.core.value.Text;
import dev.millrace.core.value.Times;
import java.util.Arrays;
import java.util.Locale;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

/** What a METADATA column can say of a row's file. */
enum FileFact {
    PATH,
    NAME,
    SIZE,
    MODIFICATION_TIME;

    static FileFact withKey(String key) {
        return Arrays.stream(values())
                .filter(fact -> fact.key().equals(key))
                .findFirst()
                .orElseThrow();
    }

    String key() {
        return "file." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    LogicalType type() {
        return switch (this) {
            case PATH, NAME -> VarCharType.STRING_TYPE.copy(false);
            case SIZE -> new BigIntType(false);
            case MODIFICATION_TIME -> new LocalZonedTimestampType(false, 3);
        };
    }

    Object of(SourceFile file) {
        return switch (this) {
            case PATH -> Text.of(file.path());
            case NAME -> Text.of(file.name());
            case SIZE -> file.size();
            case MODIFICATION_TIME -> file.modifiedMillis() * Times.MICROS_PER_MILLI;
        };
    }
}
