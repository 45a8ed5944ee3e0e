package dev.millrace.connector.files.store;

import dev.millrace.connector.kerberos.HadoopLogin;
import dev.millrace.connector.kerberos.Kerberos;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.ipc.RemoteException;

/**
 * An HDFS cluster. Making one connects to nothing.
 *
 * @param authority the NameNode or name service, or empty for that of {@code fs.defaultFS}
 * @param settings Hadoop's own keys, and {@code user}
 * @param isPatient whether to wait some tens of seconds for a NameNode, as a job does
 */
public record HdfsStore(String authority, Map<String, String> settings, Kerberos kerberos, boolean isPatient)
        implements FileStore {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Duration RECOVERY_TIMEOUT = Duration.ofMinutes(2);
    private static final long POLL_MILLIS = 100;

    @Override
    public String show(String path) {
        return "hdfs://" + authority + path;
    }

    @Override
    public List<Entry> list(String directory) throws IOException {
        try {
            return Stream.of(call(directory, DistributedFileSystem::listStatus))
                    .map(HdfsStore::describe)
                    .sorted(Comparator.comparing(Entry::name))
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        try {
            return Optional.of(describe(call(path, DistributedFileSystem::getFileStatus)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void createDirectories(String directory) throws IOException {
        call(directory, DistributedFileSystem::mkdirs);
    }

    /** The NameNode answers only once a change is durable. */
    @Override
    public void forceNames(String directory) {}

    /** Without SYNC_BLOCK, hsync would leave out the blocks before the last. */
    @Override
    public Output create(String path) throws IOException {
        return new HdfsOutput(call(
                path,
                (client, file) -> client.createNonRecursive(
                        file,
                        FsPermission.getFileDefault(),
                        EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK),
                        BUFFER_BYTES,
                        client.getDefaultReplication(file),
                        client.getDefaultBlockSize(file),
                        null)));
    }

    @Override
    public Output append(String path) throws IOException {
        return new HdfsOutput(call(
                path,
                (client, file) ->
                        client.append(file, EnumSet.of(CreateFlag.APPEND, CreateFlag.SYNC_BLOCK), BUFFER_BYTES, null)));
    }

    @Override
    public Input open(String path) throws IOException {
        return new HdfsInput((HdfsDataInputStream) call(path, DistributedFileSystem::open));
    }

    @Override
    public boolean rename(String from, String to) throws IOException {
        try {
            return call(from, (client, file) -> {
                client.rename(file, remote(to), Options.Rename.NONE);
                return true;
            });
        } catch (NoSuchFileException e) {
            if (exists(from)) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public void delete(String path) throws IOException {
        call(path, (client, file) -> client.delete(file, false));
    }

    @Override
    public void deleteIfEmpty(String directory) throws IOException {
        try {
            delete(directory);
        } catch (PathIsNotEmptyDirectoryException e) {
            // It stays, as asked.
        }
    }

    /** Recovering the lease shuts the old writer out, and brings the NameNode's length up to date. */
    @Override
    public Map<String, Long> takeOver(Collection<String> paths) throws IOException {
        for (String path : paths) {
            call(path, DistributedFileSystem::recoverLease);
        }
        awaitClosed(paths);
        Map<String, Long> lengths = new HashMap<>();
        for (String path : paths) {
            lengths.put(path, call(path, DistributedFileSystem::getFileStatus).getLen());
        }
        return lengths;
    }

    @Override
    public void truncate(Map<String, Long> lengths) throws IOException {
        for (Map.Entry<String, Long> length : lengths.entrySet()) {
            call(length.getKey(), (client, file) -> client.truncate(file, length.getValue()));
        }
        awaitClosed(lengths.keySet());
    }

    IOException unreachable(Exception cause) {
        Throwable root = cause;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return new IOException("cannot reach the NameNode of " + show("/") + ": " + root, cause);
    }

    /** DataNodes hear of a recovery with their next heartbeat, so many take no longer than one. */
    private void awaitClosed(Collection<String> paths) throws IOException {
        long start = System.nanoTime();
        for (String path : paths) {
            while (!call(path, DistributedFileSystem::isFileClosed)) {
                if (System.nanoTime() - start > RECOVERY_TIMEOUT.toNanos()) {
                    throw new IOException("HDFS has not recovered " + show(path) + " in " + RECOVERY_TIMEOUT.toMinutes()
                            + " minutes; check its DataNodes");
                }
                try {
                    Thread.sleep(POLL_MILLIS);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                }
            }
        }
    }

    private <T> T call(String path, Call<T> call) throws IOException {
        try {
            return call.on(HdfsClients.of(this), remote(path));
        } catch (FileNotFoundException e) {
            throw (IOException) new NoSuchFileException(show(path)).initCause(e);
        } catch (SocketException | SocketTimeoutException | UnknownHostException | EOFException e) {
            throw unreachable(e);
        } catch (RemoteException e) {
            throw explain(e.unwrapRemoteException());
        } catch (IOException e) {
            throw explain(e);
        }
    }

    private IOException explain(IOException failure) {
        return HadoopLogin.refusal(failure, kerberos)
                .map(reason -> new IOException("the NameNode of " + show("/") + " " + reason, failure))
                .orElse(failure);
    }

    private static Path remote(String path) {
        return new Path(null, null, path);
    }

    private static Entry describe(FileStatus file) {
        return new Entry(file.getPath().getName(), file.isDirectory(), file.getLen(), file.getModificationTime());
    }

    private interface Call<T> {
        T on(DistributedFileSystem client, Path path) throws IOException;
    }

    private static final class HdfsOutput extends Output {
        private final FSDataOutputStream stream;

        HdfsOutput(FSDataOutputStream stream) {
            this.stream = stream;
        }

        @Override
        public void write(byte[] bytes, int start, int count) throws IOException {
            stream.write(bytes, start, count);
        }

        @Override
        public void flush() throws IOException {
            stream.hflush();
        }

        @Override
        public void force() throws IOException {
            stream.hsync();
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }

    private static final class HdfsInput extends Input {
        private final HdfsDataInputStream stream;
        private final long length;

        /** The stream has asked a DataNode how long the last block is, which the NameNode does not know yet. */
        HdfsInput(HdfsDataInputStream stream) {
            this.stream = stream;
            this.length = stream.getVisibleLength();
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public long position() throws IOException {
            return stream.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
            stream.seek(position);
        }

        @Override
        public int read(byte[] bytes, int start, int count) throws IOException {
            return stream.read(bytes, start, count);
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }
}
