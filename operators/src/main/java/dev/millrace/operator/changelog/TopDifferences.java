package dev.millrace.operator.changelog;

import dev.millrace.core.batch.Changes;
import dev.millrace.core.value.Text;
import dev.millrace.operator.state.RowCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The changes that lead from one list of a key's first rows to another. */
record TopDifferences(TopUpdatingRows operation, RankedResults results) {
    void add(List<byte[]> before, List<byte[]> after) {
        if (operation.top().numbered() || operation.top().limit() == 1) {
            addByPlace(before, after);
        } else {
            addByRow(before, after);
        }
    }

    /** An entry's first values, which tell it from the key's other rows. */
    Text identity(byte[] entry) {
        int start = SortableRows.rowStart(entry);
        int end = start;
        for (int value = 0; value < operation.identity().size(); value++) {
            end = RowCodec.skip(entry, end);
        }
        return new Text(entry, start, end);
    }

    /** All withdrawals come first, or a table that has a row's own key would lose one that moves up. */
    private void addByPlace(List<byte[]> before, List<byte[]> after) {
        for (int place = 0; place < before.size(); place++) {
            if (place >= after.size() || !Arrays.equals(before.get(place), after.get(place))) {
                add(place < after.size() ? Changes.UPDATE_BEFORE : Changes.DELETE, before, place);
            }
        }
        for (int place = 0; place < after.size(); place++) {
            if (place >= before.size() || !Arrays.equals(before.get(place), after.get(place))) {
                add(place < before.size() ? Changes.UPDATE_AFTER : Changes.INSERT, after, place);
            }
        }
    }

    private void addByRow(List<byte[]> before, List<byte[]> after) {
        List<Integer> leaving = placesOfOthers(before, after);
        List<Integer> entering = placesOfOthers(after, before);
        Map<Text, Integer> enteringByIdentity = new HashMap<>();
        if (!operation.identity().isEmpty()) {
            entering.forEach(place -> enteringByIdentity.put(identity(after.get(place)), place));
        }
        boolean[] updated = new boolean[after.size()];
        for (int place : leaving) {
            Integer successor = enteringByIdentity.remove(identity(before.get(place)));
            add(successor == null ? Changes.DELETE : Changes.UPDATE_BEFORE, before, place);
            if (successor != null) {
                add(Changes.UPDATE_AFTER, after, successor);
                updated[successor] = true;
            }
        }
        for (int place : entering) {
            if (!updated[place]) {
                add(Changes.INSERT, after, place);
            }
        }
    }

    /** Of the rows that show in one list, the places of those that do not show in the other. */
    private List<Integer> placesOfOthers(List<byte[]> rows, List<byte[]> others) {
        List<Integer> places = new ArrayList<>();
        int other = operation.top().skipped();
        for (int place = operation.top().skipped(); place < rows.size(); place++) {
            while (other < others.size() && Arrays.compareUnsigned(others.get(other), rows.get(place)) < 0) {
                other++;
            }
            if (other < others.size() && Arrays.equals(others.get(other), rows.get(place))) {
                other++;
            } else {
                places.add(place);
            }
        }
        return places;
    }

    private void add(int kind, List<byte[]> rows, int place) {
        results.add(kind, results.hold(rows.get(place)), place);
    }
}
