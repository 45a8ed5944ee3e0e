package dev.millrace.engine.job;

import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;

/** RocksDB as our operators use it: for pages and spilled buckets of some kilobytes, which are mostly appended to. */
final class StateStore {
    private StateStore() {}

    static Configuration configure(Configuration defaults) {
        return defaults.set(StateBackendOptions.STATE_BACKEND, "rocksdb")
                // Pages are soon deleted and buckets often read, so compressing them costs more than it saves.
                .set(RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL, List.of(CompressionType.NO_COMPRESSION))
                .set(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true)
                // Else each subtask's log gains kilobytes with each checkpoint, up to 100 MB.
                .set(RocksDBConfigurableOptions.LOG_LEVEL, InfoLogLevel.WARN_LEVEL)
                // A whole file's index would crowd the blocks out of a small cache.
                .set(RocksDBOptions.USE_PARTITIONED_INDEX_FILTERS, true)
                // A pass reads neighbouring buckets, whose appended chunks then share a block.
                .set(RocksDBConfigurableOptions.BLOCK_SIZE, MemorySize.parse("16kb"));
    }
}
