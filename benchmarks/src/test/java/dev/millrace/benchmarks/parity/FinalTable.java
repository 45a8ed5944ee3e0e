package dev.millrace.benchmarks.parity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** What a sink's changelog has come to, as rows of text with their counts. All its writers in this process share it. */
final class FinalTable {
    private static final Map<String, FinalTable> BY_NAME = new ConcurrentHashMap<>();

    private final NavigableMap<String, Integer> rows = new TreeMap<>();
    private final List<String> illegal = new ArrayList<>();
    private boolean restored;

    static FinalTable named(String name) {
        return BY_NAME.computeIfAbsent(name, unused -> new FinalTable());
    }

    /** As if the process had ended. */
    static void forgetAll() {
        BY_NAME.clear();
    }

    synchronized Map<String, Integer> rows() {
        return new TreeMap<>(rows);
    }

    /** The rows that were retracted when they were not there. */
    synchronized List<String> illegal() {
        return List.copyOf(illegal);
    }

    /** Takes the {@link Writer#share}s of a checkpoint, and returns their sum to the first writer that brings them. */
    synchronized Map<String, Integer> restore(List<Map<String, Integer>> shares) {
        if (restored) {
            return Map.of();
        }
        restored = true;
        shares.forEach(share -> share.forEach((row, count) -> add(rows, row, count)));
        return rows();
    }

    private static void add(Map<String, Integer> counts, String row, int count) {
        counts.merge(row, count, (old, more) -> old + more == 0 ? null : old + more);
    }

    /** Used by one thread. */
    final class Writer {
        private final DataStructureConverter<Object, Object> converter;
        private final int keyColumns;
        private final Map<String, Integer> share;

        Writer(RowType type, int keyColumns, List<Map<String, Integer>> restoredShares) {
            this.converter = DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
            this.keyColumns = keyColumns;
            this.share = new HashMap<>(restore(restoredShares));
            converter.open(getClass().getClassLoader());
        }

        /** What this writer has added to the counts. */
        Map<String, Integer> share() {
            return share;
        }

        void write(RowData change) {
            boolean adds = change.getRowKind() == RowKind.INSERT || change.getRowKind() == RowKind.UPDATE_AFTER;
            Row row = (Row) converter.toExternal(change);
            row.setKind(RowKind.INSERT);
            String text = row.toString().substring(RowKind.INSERT.shortString().length());
            String key = IntStream.range(0, keyColumns)
                    .mapToObj(column -> row.getField(column) + ", ")
                    .collect(Collectors.joining("", "[", ""));
            synchronized (FinalTable.this) {
                String present = rows.ceilingKey(keyColumns == 0 ? text : key);
                boolean found = keyColumns == 0 ? text.equals(present) : present != null && present.startsWith(key);
                if (found && (!adds || keyColumns > 0)) {
                    count(present, -1);
                } else if (!adds) {
                    illegal.add(text);
                }
                if (adds) {
                    count(text, 1);
                }
            }
        }

        private void count(String row, int change) {
            add(rows, row, change);
            add(share, row, change);
        }
    }
}
