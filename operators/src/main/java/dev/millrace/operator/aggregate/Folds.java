package dev.millrace.operator.aggregate;

import dev.millrace.core.batch.Vector;
import java.util.List;

/** Several folds over the same groups, each fed by one column. */
final class Folds {
    private final List<Fold> folds;

    Folds(List<FoldType> types, int groups) {
        folds = types.stream().map(type -> type.create(groups)).toList();
    }

    void reserve(int groups) {
        folds.forEach(fold -> fold.reserve(groups));
    }

    void add(int[] groups, List<Vector> values, int count) {
        for (int index = 0; index < folds.size(); index++) {
            folds.get(index).add(groups, values.get(index), count);
        }
    }

    List<Vector> get(int[] groups, int count) {
        return folds.stream().map(fold -> fold.get(groups, count)).toList();
    }

    void set(int[] groups, List<Vector> results, int count) {
        for (int index = 0; index < folds.size(); index++) {
            folds.get(index).set(groups, results.get(index), count);
        }
    }

    long memoryBytes() {
        long bytes = 0;
        for (Fold fold : folds) {
            bytes += fold.memoryBytes();
        }
        return bytes;
    }
}
