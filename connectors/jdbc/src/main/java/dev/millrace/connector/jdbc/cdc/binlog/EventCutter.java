package dev.millrace.connector.jdbc.cdc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Cuts the bytes that one connection sends into events, keeps count of where they are, and unpacks compressed ones. */
final class EventCutter {
    private static final int HEADER_BYTES = 19;
    private static final int CHECKSUM_BYTES = 4;
    private static final int ZSTD = 0;
    private static final int COMPRESSION_FIELD = 2;

    /** Takes events, and may block. */
    interface Receiver {
        void receive(Event event) throws IOException;
    }

    private record Header(long seconds, Event.Type type, long serverId, int eventBytes, int endOffset) {
        static Header read(DataInputStream input) throws IOException {
            Fields fields = new Fields(readBytes(input, HEADER_BYTES), HEADER_BYTES);
            return new Header(
                    fields.unsigned(4),
                    Event.Type.of(fields.oneByte()),
                    fields.unsigned(4),
                    (int) fields.unsigned(4),
                    (int) fields.unsigned(4));
        }
    }

    private final Receiver receiver;
    private Place place = Place.startOf("");
    private int checksumBytes;

    EventCutter(Receiver receiver) {
        this.receiver = receiver;
    }

    /** Reads exactly one event. The first of a connection is a ROTATE with no checksum, which says where it starts. */
    void read(DataInputStream input) throws IOException {
        Header header = Header.read(input);
        byte[] body = readBytes(input, header.eventBytes() - HEADER_BYTES);
        if (header.type() == Event.Type.FORMAT) {
            checksumBytes = body[body.length - CHECKSUM_BYTES - 1] == 0 ? 0 : CHECKSUM_BYTES;
        }
        int length = body.length - checksumBytes;
        Place start = place;
        if (header.type() == Event.Type.ROTATE) {
            Fields fields = new Fields(body, length);
            long offset = fields.unsigned(Long.BYTES);
            place = new Place(fields.text(fields.remaining(), UTF_8), offset);
        } else if (header.endOffset() != 0) {
            // A header has only the low 32 bits of an offset, and one transaction can take a file past them.
            place = new Place(place.file(), place.offset() + Math.max(0, header.endOffset() - (int) place.offset()));
            start = new Place(place.file(), place.offset() - header.eventBytes());
        }
        if (header.type() == Event.Type.COMPRESSED) {
            unpack(new Fields(body, length), start);
        }
        receiver.receive(new Event(header.type(), header.seconds(), header.serverId(), body, length, start, place));
    }

    private void unpack(Fields payload, Place start) throws IOException {
        long compression = ZSTD;
        for (long field = payload.packed(); field != 0; field = payload.packed()) {
            int length = (int) payload.packed();
            Fields value = new Fields(payload.copy(length), length);
            compression = field == COMPRESSION_FIELD ? value.packed() : compression;
        }
        InputStream packed = new ByteArrayInputStream(payload.bytes(), payload.position(), payload.remaining());
        try (DataInputStream input = new DataInputStream(
                new BufferedInputStream(compression == ZSTD ? new ZstdInputStream(packed) : packed))) {
            for (input.mark(1); input.read() >= 0; input.mark(1)) {
                input.reset();
                Header header = Header.read(input);
                byte[] body = readBytes(input, header.eventBytes() - HEADER_BYTES);
                receiver.receive(
                        new Event(header.type(), header.seconds(), header.serverId(), body, body.length, start, start));
            }
        }
    }

    private static byte[] readBytes(DataInputStream input, int length) throws IOException {
        byte[] bytes = new byte[length];
        input.readFully(bytes);
        return bytes;
    }
}
