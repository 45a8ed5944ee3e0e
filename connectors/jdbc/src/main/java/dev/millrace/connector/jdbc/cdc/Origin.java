package dev.millrace.connector.jdbc.cdc;

import dev.millrace.connector.jdbc.cdc.binlog.Collations;
import dev.millrace.connector.jdbc.cdc.binlog.Place;
import dev.millrace.core.error.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;

/**
 * Where a job's reading of the binlog begins, and what it knew of the server then. It is stored with the snapshot.
 *
 * <p>The feed's positions below 2<sup>40</sup> number the snapshot's rows. The others are places in the binlog: a count
 * of files above those bits, and an offset in them.
 */
record Origin(long firstFile, ZoneId serverZone, int serverVersion, Collations collations, byte[] bookmark) {
    private static final byte VERSION = 1;
    private static final int OFFSET_BITS = 40;

    long positionOf(Place place) {
        return Math.max(place.fileNumber() - firstFile + 1, 1) << OFFSET_BITS | place.offset();
    }

    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            out.writeLong(firstFile);
            out.writeUTF(serverZone.getId());
            out.writeInt(serverVersion);
            out.writeInt(collations.charsets().size());
            for (Map.Entry<Integer, String> collation : collations.charsets().entrySet()) {
                out.writeInt(collation.getKey());
                out.writeUTF(collation.getValue());
            }
            out.write(bookmark);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Origin of(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (in.readByte() != VERSION) {
                throw new MillraceException(
                        "a later release of Millrace stored the table's snapshot", "Resume the job with that release.");
            }
            long firstFile = in.readLong();
            ZoneId serverZone = ZoneId.of(in.readUTF());
            int serverVersion = in.readInt();
            Map<Integer, String> charsets = new HashMap<>();
            for (int remaining = in.readInt(); remaining > 0; remaining--) {
                charsets.put(in.readInt(), in.readUTF());
            }
            return new Origin(firstFile, serverZone, serverVersion, new Collations(charsets), in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
