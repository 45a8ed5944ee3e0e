package dev.millrace.cli.session;

import dev.millrace.core.batch.BatchReader;
import dev.millrace.core.batch.BatchWriter;
import dev.millrace.core.thread.Daemons;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * One connection between an attached command and the owner. A frame is the protocol's version, a length, and a
 * serialized record; rows travel as packed batches.
 *
 * <p>A session's first connection sends its {@link Terms}, is answered with a {@link Welcome}, and then carries the
 * events that come between calls. The session ends with it. Every other connection sends one {@link Request}. Any
 * answer is some events and then a {@link Reply} or a {@link Refusal}.
 */
final class Wire implements AutoCloseable {
    /** Raise it with any change to what is sent. */
    static final int VERSION = 1;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final int MAX_FRAME_BYTES = 1 << 30;
    private static final ObjectInputFilter KNOWN_CLASSES = ObjectInputFilter.Config.createFilter(
            "maxdepth=1000;dev.millrace.cli.session.*;dev.millrace.core.**;dev.millrace.engine.editing.*;java.lang.*;java.util.*;!*");

    /** The directory is the owner's working one. */
    record Welcome(long session, long process, String directory) implements Serializable {}

    record Request(long session, Call call) implements Serializable {}

    record Reply(Serializable value) implements Serializable {}

    record Refusal(String report) implements Serializable {}

    private record PackedRows(byte[] bytes) implements Serializable {}

    /** The other end has gone, or sent something that is not of this protocol. */
    static final class BrokenException extends RuntimeException {
        private final boolean otherVersion;

        private BrokenException(Exception cause, boolean otherVersion) {
            super(cause);
            this.otherVersion = otherVersion;
        }

        boolean isOtherVersion() {
            return otherVersion;
        }
    }

    private final SocketChannel channel;
    // An interrupt closes the channel that its thread is using, and cancelled statements and tasks are interrupted.
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Daemons.named("attach-writer"));

    Wire(SocketChannel channel) {
        this.channel = channel;
    }

    /** Waits while the other end is not reading. Any thread may call it. */
    void send(Serializable message) {
        if (message instanceof Event.Rows rows) {
            rows.batch()
                    .forEachSlice(slice ->
                            send(new PackedRows(new BatchWriter().write(slice).toByteArray())));
            return;
        }
        try {
            ByteBuffer frame = frame(message);
            writer.submit(() -> write(frame)).get();
        } catch (IOException | ExecutionException | RejectedExecutionException e) {
            throw new BrokenException(e, false);
        } catch (InterruptedException e) {
            // The frame is still written, whole and in its turn.
            Thread.currentThread().interrupt();
        }
    }

    Object receive() {
        try {
            ByteBuffer header = read(HEADER_BYTES);
            int length = header.getInt(Integer.BYTES);
            if (header.getInt(0) != VERSION) {
                throw new BrokenException(new StreamCorruptedException("version " + header.getInt(0)), true);
            } else if (length < 0 || length > MAX_FRAME_BYTES) {
                throw new StreamCorruptedException("a frame of " + length + " bytes");
            }
            ObjectInputStream in =
                    new ObjectInputStream(new ByteArrayInputStream(read(length).array()));
            in.setObjectInputFilter(KNOWN_CLASSES);
            Object message = in.readObject();
            return message instanceof PackedRows rows ? new Event.Rows(BatchReader.read(rows.bytes(), 0)) : message;
        } catch (IOException | ClassNotFoundException e) {
            throw new BrokenException(e, false);
        }
    }

    /** Hands over the events that come before the answer. */
    Serializable awaitReply(Consumer<Event> events) {
        Object message = receive();
        for (; message instanceof Event event; message = receive()) {
            events.accept(event);
        }
        if (message instanceof Refusal refusal) {
            throw new ReportedFailure(refusal.report());
        }
        return ((Reply) message).value();
    }

    /** The other end's next read finds the end, and it can still send. */
    void endSending() {
        try {
            channel.shutdownOutput();
        } catch (IOException e) {
            // The other end has gone already.
        }
    }

    @Override
    public void close() {
        writer.shutdown();
        try {
            channel.close();
        } catch (IOException e) {
            // Nothing is buffered here, so nothing is lost.
        }
    }

    private static ByteBuffer frame(Serializable message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(new byte[HEADER_BYTES]);
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(message);
        }
        return ByteBuffer.wrap(bytes.toByteArray())
                .putInt(0, VERSION)
                .putInt(Integer.BYTES, bytes.size() - HEADER_BYTES);
    }

    /** Even a blocking write ends early when the process is suspended, as by Ctrl-Z. */
    private ByteBuffer write(ByteBuffer frame) throws IOException {
        while (frame.hasRemaining()) {
            channel.write(frame);
        }
        return frame;
    }

    private ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes) < 0) {
                throw new EOFException();
            }
        }
        return bytes;
    }
}
