package dev.millrace.connector.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connector.files.store.FileStore;
import java.io.IOException;
import java.util.Arrays;

/** Tells the columnar formats from text, and from each other, by how a file begins and ends. */
public enum Signature {
    ORC("ORC", 1),
    PARQUET("PAR1", 0),
    TEXTFILE("", 0);

    private final String magic;
    private final int bytesAfterMagic;

    Signature(String magic, int bytesAfterMagic) {
        this.magic = magic;
        this.bytesAfterMagic = bytesAfterMagic;
    }

    /** Refuses a file of another format, and leaves this one at its start. */
    public void require(FileStore.Input file) throws IOException {
        for (Signature found : values()) {
            if (found.marks(file)) {
                if (found != this) {
                    String what = found == TEXTFILE ? "it is not a whole " + this + " file" : "it holds " + found;
                    throw new IOException(what + ", and the table is STORED AS " + this);
                }
                file.seek(0);
                return;
            }
        }
    }

    private boolean marks(FileStore.Input file) throws IOException {
        long last = file.length() - bytesAfterMagic - magic.length();
        return magic.isEmpty() || (last > magic.length() && hasMagic(file, 0) && hasMagic(file, last));
    }

    private boolean hasMagic(FileStore.Input file, long position) throws IOException {
        file.seek(position);
        return Arrays.equals(file.readNBytes(magic.length()), magic.getBytes(UTF_8));
    }
}
