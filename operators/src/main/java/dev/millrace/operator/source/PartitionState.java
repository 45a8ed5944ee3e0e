package dev.millrace.operator.source;

import dev.millrace.core.value.Text;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * How far a partition has been read. It is all that the source checkpoints.
 *
 * @param latest the latest event time seen, or {@link Watermarks#NONE}
 * @param activeAt when a message with a usable time last came, on the job's clock
 * @param watermark the job's, as this partition's reader last passed it on
 * @param bookmark what its feed needs besides the position
 */
public record PartitionState(
        int stream, int partition, long position, long latest, long activeAt, long watermark, Text bookmark)
        implements SourceSplit, Serializable {
    static final Text NO_BOOKMARK = Text.of("");

    PartitionId id() {
        return new PartitionId(stream, partition);
    }

    @Override
    public String splitId() {
        return stream + "/" + partition;
    }

    /** The form in which checkpoints hold it. */
    public static final class Serializer implements SimpleVersionedSerializer<PartitionState> {
        /** Version 2 adds the bookmark and then a checksum, which Flink's own metadata lacks. */
        private static final int VERSION = 2;

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(PartitionState state) {
            ByteBuffer out = ByteBuffer.allocate(3 * Integer.BYTES
                            + 4 * Long.BYTES
                            + state.bookmark().length())
                    .putInt(state.stream())
                    .putInt(state.partition())
                    .putLong(state.position())
                    .putLong(state.latest())
                    .putLong(state.activeAt())
                    .putLong(state.watermark())
                    .put(state.bookmark().toByteArray());
            return out.putInt(checksum(out.array(), out.position())).array();
        }

        private static int checksum(byte[] bytes, int length) {
            CRC32C sum = new CRC32C();
            sum.update(bytes, 0, length);
            return (int) sum.getValue();
        }

        @Override
        public PartitionState deserialize(int version, byte[] bytes) throws IOException {
            if (version > VERSION) {
                throw new IOException(
                        "the checkpoint has positions of version " + version + ", which this release cannot read");
            }
            ByteBuffer in = ByteBuffer.wrap(bytes);
            int end = version == 1 ? bytes.length : bytes.length - Integer.BYTES;
            if (version > 1 && (end < 0 || in.getInt(end) != checksum(bytes, end))) {
                throw new IOException("the checkpoint is damaged: a position fails its checksum");
            }
            return new PartitionState(
                    in.getInt(),
                    in.getInt(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    new Text(bytes, in.position(), end));
        }
    }
}
