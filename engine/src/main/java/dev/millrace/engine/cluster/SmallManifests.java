package dev.millrace.engine.cluster;

import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/**
 * RocksDB appends to its manifest at each flush, and by default starts a new one only at a gigabyte. Each checkpoint
 * copies the whole of it, so checkpoints would grow with a job's age. Flink has no setting for this.
 */
public final class SmallManifests implements RocksDBOptionsFactory {
    private static final long MAX_BYTES = 1 << 20;
    private static final long PREALLOCATED_BYTES = 64 << 10;

    @Override
    public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> toClose) {
        return options.setMaxManifestFileSize(MAX_BYTES).setManifestPreallocationSize(PREALLOCATED_BYTES);
    }

    @Override
    public ColumnFamilyOptions createColumnOptions(ColumnFamilyOptions options, Collection<AutoCloseable> toClose) {
        return options;
    }
}
