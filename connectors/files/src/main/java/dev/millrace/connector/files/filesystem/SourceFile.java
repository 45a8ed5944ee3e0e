package dev.millrace.connector.files.filesystem;

/**
 * A file as it was when a job found it.
 *
 * @param path where it is, or will be once it is published
 * @param log where it was, if it had not been published; otherwise empty
 * @param directory its directory below the table's, which begins with its partition
 */
record SourceFile(String path, String log, String directory, long size, long modifiedMillis) {
    String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    boolean wasLog() {
        return !log.isEmpty();
    }
}
