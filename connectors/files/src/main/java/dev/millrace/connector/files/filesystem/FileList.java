package dev.millrace.connector.files.filesystem;

import dev.millrace.core.error.MillraceException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * The files of one scan, which are dealt out to its lanes in turn. Positions mean nothing without it, so it is stored in
 * the scan's directory before any of its files is read. It only grows, and each copy is named for its length.
 */
record FileList(int lanes, List<SourceFile> files) {
    private static final int VERSION = 1;
    private static final String PREFIX = "files-";

    /** A position is a file's number in its lane, and then this many bits for a line's or a row's number in the file. */
    private static final int NUMBER_BITS = 40;

    private static final int MAX_FILES_IN_LANE = (1 << (Long.SIZE - 1 - NUMBER_BITS)) - 1;

    FileList {
        if (files.size() > (long) lanes * MAX_FILES_IN_LANE) {
            throw new MillraceException(
                    "a job cannot read more than " + (long) lanes * MAX_FILES_IN_LANE + " files of one table");
        }
    }

    static long position(int file, long number) {
        return ((long) file << NUMBER_BITS) + number;
    }

    static int fileAt(long position) {
        return (int) (position >>> NUMBER_BITS);
    }

    static long numberAt(long position) {
        return position - position(fileAt(position), 0);
    }

    Optional<SourceFile> file(int lane, int file) {
        return file < length(lane) ? Optional.of(files.get(file * lanes + lane)) : Optional.empty();
    }

    Map<Integer, Long> startPositions() {
        return IntStream.range(0, lanes).boxed().collect(Collectors.toMap(lane -> lane, lane -> 0L));
    }

    Map<Integer, Long> endPositions() {
        return IntStream.range(0, lanes)
                .boxed()
                .collect(Collectors.toMap(lane -> lane, lane -> position(length(lane), 0)));
    }

    /** With those of the files whose paths are new. */
    FileList plus(List<SourceFile> found) {
        Set<String> known = files.stream().map(SourceFile::path).collect(Collectors.toSet());
        return new FileList(
                lanes,
                Stream.concat(files.stream(), found.stream().filter(file -> !known.contains(file.path())))
                        .toList());
    }

    static FileList read(String directory) {
        try {
            Path newest = copies(directory).stream()
                    .max(Comparator.comparing(Path::getName))
                    .orElseThrow(() -> new MillraceException(
                            "the list of the files that the job reads is missing from " + directory,
                            "Start the job afresh."));
            try (DataInputStream in = new DataInputStream(
                    new BufferedInputStream(newest.getFileSystem().open(newest)))) {
                if (in.readByte() != VERSION) {
                    throw new MillraceException(
                            newest + " was written by a newer Millrace", "Resume the job with that version.");
                }
                int lanes = in.readInt();
                List<SourceFile> files = new ArrayList<>();
                for (int remaining = in.readInt(); remaining > 0; remaining--) {
                    files.add(new SourceFile(in.readUTF(), in.readUTF(), in.readUTF(), in.readLong(), in.readLong()));
                }
                return new FileList(lanes, files);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the place of every other copy. */
    void write(String directory) {
        Path draft = new Path(directory, "draft-" + UUID.randomUUID());
        Path copy = new Path(directory, String.format(Locale.ROOT, "%s%010d", PREFIX, files.size()));
        try {
            FileSystem store = draft.getFileSystem();
            try (FSDataOutputStream file = store.create(draft, FileSystem.WriteMode.NO_OVERWRITE)) {
                writeTo(new DataOutputStream(new BufferedOutputStream(file)));
                file.sync();
            }
            store.delete(copy, false);
            if (!store.rename(draft, copy)) {
                throw new IOException("cannot rename " + draft + " to " + copy);
            }
            for (Path other : copies(directory)) {
                if (!other.getName().equals(copy.getName())) {
                    store.delete(other, false);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeTo(DataOutputStream out) throws IOException {
        out.writeByte(VERSION);
        out.writeInt(lanes);
        out.writeInt(files.size());
        for (SourceFile file : files) {
            out.writeUTF(file.path());
            out.writeUTF(file.log());
            out.writeUTF(file.directory());
            out.writeLong(file.size());
            out.writeLong(file.modifiedMillis());
        }
        out.flush();
    }

    private int length(int lane) {
        return (files.size() - lane + lanes - 1) / lanes;
    }

    private static List<Path> copies(String directory) throws IOException {
        Path path = new Path(directory);
        return Stream.ofNullable(path.getFileSystem().listStatus(path))
                .flatMap(Arrays::stream)
                .map(FileStatus::getPath)
                .filter(file -> file.getName().startsWith(PREFIX))
                .toList();
    }
}
