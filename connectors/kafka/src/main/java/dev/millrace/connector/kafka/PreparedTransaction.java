package dev.millrace.connector.kafka;

import dev.millrace.core.error.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A transaction whose messages are all acknowledged, and which a checkpoint lists.
 *
 * @param subtask that of the writer that began it
 */
record PreparedTransaction(String id, int subtask, long producerId, int epoch) {
    private static final int VERSION = 1;

    /** With no transaction, a writer's state is empty. */
    static byte[] write(List<PreparedTransaction> transactions) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream output = new DataOutputStream(bytes);
        for (PreparedTransaction transaction : transactions) {
            output.writeByte(VERSION);
            output.writeUTF(transaction.id());
            output.writeInt(transaction.subtask());
            output.writeLong(transaction.producerId());
            output.writeInt(transaction.epoch());
        }
        return bytes.toByteArray();
    }

    static List<PreparedTransaction> read(List<byte[]> states) {
        List<PreparedTransaction> transactions = new ArrayList<>();
        try {
            for (byte[] state : states) {
                DataInputStream input = new DataInputStream(new ByteArrayInputStream(state));
                for (int version = input.read(); version >= 0; version = input.read()) {
                    if (version != VERSION) {
                        throw new MillraceException(
                                "a newer Millrace wrote this job's Kafka transactions",
                                "Resume the job with that version.");
                    }
                    transactions.add(new PreparedTransaction(
                            input.readUTF(), input.readInt(), input.readLong(), input.readInt()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return transactions;
    }
}
