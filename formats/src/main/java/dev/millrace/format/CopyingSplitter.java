package dev.millrace.format;

import dev.millrace.core.connect.Findings;
import dev.millrace.core.value.ByteBuilder;
import dev.millrace.core.value.Text;
import java.util.List;

/** Splits rows whose fields must be rewritten, by copying the wanted ones into a new array for each batch. */
abstract sealed class CopyingSplitter implements Layout.Splitter permits EscapedSplitter, CsvSplitter, JsonSplitter {
    final Fields fields;
    private int lastCopiedBytes;

    CopyingSplitter(int declaredCount, List<Integer> wanted) {
        this.fields = Fields.copied(declaredCount, wanted);
    }

    @Override
    public final Fields split(Lines lines, Findings findings) {
        fields.begin(lines.count());
        ByteBuilder copies = new ByteBuilder(lastCopiedBytes + lastCopiedBytes / 8);
        for (int row = 0; row < lines.count(); row++) {
            try {
                splitRow(lines.get(row), row, copies, findings);
            } catch (Misfit misfit) {
                fields.setAside(row, misfit, findings);
            }
        }
        lastCopiedBytes = copies.length();
        return fields.finish(copies.bytes());
    }

    /** Gives every wanted field of the row its bounds in {@code copies}, or makes it NULL. */
    abstract void splitRow(Text line, int row, ByteBuilder copies, Findings findings) throws Misfit;
}
