package dev.millrace.connector.jdbc.cdc.schema;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A table's definition as checkpoints hold it. A change here needs a new version of the bookmark. */
public final class StoredDefinitions {
    private StoredDefinitions() {}

    static void write(TableDefinition table, DataOutput out) throws IOException {
        out.writeInt(table.columns().size());
        for (ColumnDefinition column : table.columns()) {
            out.writeUTF(column.name());
            out.writeUTF(column.kind().name());
            out.writeLong(column.size());
            out.writeInt(column.scale());
            out.writeBoolean(column.unsigned());
            out.writeUTF(column.charset());
            writeTexts(column.labels(), out);
            out.writeBoolean(column.nullable());
            out.writeBoolean(column.generated());
        }
        writeTexts(table.key(), out);
        out.writeUTF(table.charset());
        out.writeBoolean(table.mayHideColumns());
    }

    static TableDefinition read(DataInput in) throws IOException {
        List<ColumnDefinition> columns = new ArrayList<>();
        for (int remaining = in.readInt(); remaining > 0; remaining--) {
            columns.add(new ColumnDefinition(
                    in.readUTF(),
                    ColumnKind.valueOf(in.readUTF()),
                    in.readLong(),
                    in.readInt(),
                    in.readBoolean(),
                    in.readUTF(),
                    readTexts(in),
                    in.readBoolean(),
                    in.readBoolean()));
        }
        return new TableDefinition(columns, readTexts(in), in.readUTF(), in.readBoolean());
    }

    public static void writeTexts(Collection<String> texts, DataOutput out) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            out.writeUTF(text);
        }
    }

    public static List<String> readTexts(DataInput in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int remaining = in.readInt(); remaining > 0; remaining--) {
            texts.add(in.readUTF());
        }
        return texts;
    }
}
