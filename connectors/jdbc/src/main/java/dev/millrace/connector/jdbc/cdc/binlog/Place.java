package dev.millrace.connector.jdbc.cdc.binlog;

/** A byte of the binlog. Its files are numbered in order, as {@code binlog.000012} is. */
public record Place(String file, long offset) implements Comparable<Place> {
    private static final int FIRST_EVENT = 4;

    public static Place startOf(String file) {
        return new Place(file, FIRST_EVENT);
    }

    public long fileNumber() {
        return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
    }

    @Override
    public int compareTo(Place other) {
        return file.equals(other.file)
                ? Long.compare(offset, other.offset)
                : Long.compare(fileNumber(), other.fileNumber());
    }

    public boolean isBefore(Place other) {
        return compareTo(other) < 0;
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
