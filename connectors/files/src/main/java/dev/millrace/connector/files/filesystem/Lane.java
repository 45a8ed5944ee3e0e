package dev.millrace.connector.files.filesystem;

import dev.millrace.connector.files.TableDirectory;
import dev.millrace.connector.files.store.FileStore;
import dev.millrace.connector.flink.PullReader;
import dev.millrace.core.batch.Batch;
import dev.millrace.core.connect.Messages;
import dev.millrace.core.error.MillraceException;
import dev.millrace.format.Lines;
import dev.millrace.format.TextFileReader.Origin;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads one lane's files in order. To go on in the middle of a file it reads up to there again without decoding, which
 * works alike for compressed text, for columnar files, and for a log that has since been published.
 */
final class Lane implements PullReader.Cursor {
    private final TableDirectory directory;
    private final ScanLayout layout;
    private final int lane;
    private final IntFunction<Optional<SourceFile>> files;
    private long position;
    private FileStore.@Nullable Input input;
    private Contents.@Nullable OpenFile open;

    /** Whether the present file's log has gone, so that its rows are in the published file or nowhere. */
    private boolean logIsGone;

    Lane(
            TableDirectory directory,
            ScanLayout layout,
            int lane,
            long position,
            IntFunction<Optional<SourceFile>> files) {
        this.directory = directory;
        this.layout = layout;
        this.lane = lane;
        this.position = position;
        this.files = files;
    }

    @Override
    public Optional<Messages> next() throws IOException {
        int index = FileList.fileAt(position);
        Optional<SourceFile> file = files.apply(index);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        Optional<Contents.Piece> read = read(file.get());
        if (read.isEmpty()) {
            close();
            logIsGone = false;
            position = FileList.position(index + 1, 0);
            return Optional.of(
                    new Messages(lane, new byte[0], new int[0], new int[0], new long[0], new long[0], 0, position, 0));
        }
        // A piece that was read before gives no message, so a long catching up does not keep the reader from closing.
        Contents.Piece piece = read.get().from(FileList.numberAt(position));
        Lines text = piece.text();
        long[] positions = new long[text.count()];
        Arrays.setAll(positions, row -> FileList.position(index, piece.numbers()[row]));
        long[] timestamps = new long[text.count()];
        Arrays.fill(timestamps, file.get().modifiedMillis());
        position = text.count() == 0 ? position : positions[text.count() - 1] + 1;
        Batch details = layout.details(piece.columns(), file.get(), directory);
        return Optional.of(new Messages(
                lane,
                text.bytes(),
                text.starts(),
                text.ends(),
                positions,
                timestamps,
                text.count(),
                position,
                0,
                details,
                new byte[0]));
    }

    @Override
    public void close() throws IOException {
        try (FileStore.Input closingInput = input;
                Contents.OpenFile closingFile = open) {
            input = null;
            open = null;
        }
    }

    private Optional<Contents.Piece> read(SourceFile file) throws IOException {
        boolean fromLog = file.wasLog() && !logIsGone;
        String path = fromLog ? file.log() : file.path();
        try {
            if (open == null) {
                input = directory.store().open(path);
                if (!file.wasLog()
                        && FileList.numberAt(position) > 0
                        && input.length() > 0
                        && input.length() < file.size()) {
                    throw new IOException("it has become shorter since the job began to read it");
                }
                open = layout.contents()
                        .open(input, file.name(), fromLog ? Origin.UNFINISHED : Origin.FOREIGN, layout.stored());
            }
            return open.next();
        } catch (IOException e) {
            close();
            // HDFS may fail a reader in any way when its file is renamed.
            boolean gone =
                    e instanceof NoSuchFileException || !directory.store().exists(path);
            if (gone && fromLog) {
                logIsGone = true;
                return read(file);
            } else if (gone && file.wasLog()) {
                // Its writer's recovery took the rows back.
                return Optional.empty();
            }
            // Most decompressors give no message at an early end.
            String cause = e instanceof EOFException ? "it is cut short" : e.getMessage();
            throw new MillraceException(
                    null,
                    "cannot read " + directory.store().show(path) + " of " + directory.tableName() + ": "
                            + (gone ? "it was removed after the job listed it" : cause),
                    "Mend the file or the table's definition. To go on without the file, put an empty one in its place.",
                    e);
        }
    }
}
