package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.trial.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;

/** Reads back the text files that either side has published. A line's partition counts as a part of it. */
final class LineChecksum {
    private LineChecksum() {}

    static Checksum of(Path directory) throws IOException {
        LongSummaryStatistics hashes = new LongSummaryStatistics();
        add(directory, 0, hashes);
        return new Checksum(hashes.getCount(), hashes.getSum());
    }

    private static void add(Path directory, long partition, LongSummaryStatistics hashes) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path entry : entries.filter(OrcChecksum::isPublished).toList()) {
                if (Files.isDirectory(entry)) {
                    add(entry, with(partition, entry.getFileName().toString()), hashes);
                } else {
                    try (Stream<String> lines = Files.lines(entry)) {
                        lines.forEach(line -> hashes.accept(Checksum.scramble(with(partition, line))));
                    }
                }
            }
        }
    }

    private static long with(long hash, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return Checksum.withCell(hash, Checksum.textCell(bytes, 0, bytes.length));
    }
}
