package dev.millrace.benchmarks;

import dev.millrace.benchmarks.trial.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;

/** Reads back what either side wrote, with ORC's own reader, and only the files that Hive would see. */
final class OrcChecksum {
    private long rows;
    private long sum;

    private OrcChecksum() {}

    static Checksum of(Path directory) throws IOException {
        OrcChecksum total = new OrcChecksum();
        Configuration configuration = new Configuration();
        try (Stream<Path> entries = Files.list(directory)) {
            for (Path file : entries.filter(OrcChecksum::isPublished).toList()) {
                total.add(file, configuration);
            }
        }
        return new Checksum(total.rows, total.sum);
    }

    static boolean isPublished(Path file) {
        String name = file.getFileName().toString();
        return !name.startsWith(".") && !name.startsWith("_");
    }

    private void add(Path file, Configuration configuration) throws IOException {
        try (Reader reader = OrcFile.createReader(
                        new org.apache.hadoop.fs.Path(file.toUri()), OrcFile.readerOptions(configuration));
                RecordReader records = reader.rows()) {
            VectorizedRowBatch batch = reader.getSchema().createRowBatch();
            while (records.nextBatch(batch)) {
                for (int row = 0; row < batch.size; row++) {
                    long hash = 0;
                    for (ColumnVector column : batch.cols) {
                        hash = Checksum.withCell(hash, cell(column, column.isRepeating ? 0 : row));
                    }
                    sum += Checksum.scramble(hash);
                }
                rows += batch.size;
            }
        }
    }

    private static long cell(ColumnVector column, int row) {
        if (!column.noNulls && column.isNull[row]) {
            return Checksum.NULL_CELL;
        }
        return column instanceof BytesColumnVector texts
                ? Checksum.textCell(texts.vector[row], texts.start[row], texts.start[row] + texts.length[row])
                : ((LongColumnVector) column).vector[row];
    }
}
