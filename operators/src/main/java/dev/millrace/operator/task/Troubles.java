package dev.millrace.operator.task;

import dev.millrace.operator.exchange.Parcel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.flink.api.common.accumulators.Accumulator;

/** The present troubles of a job's readers, each said once however many readers have it. */
final class Troubles implements Accumulator<Parcel.Trouble, String> {
    /** Flink serializes it in another thread. */
    private final List<String> present = new CopyOnWriteArrayList<>();

    @Override
    public void add(Parcel.Trouble change) {
        present.remove(change.ended());
        if (!change.begun().isEmpty()) {
            present.add(change.begun());
        }
    }

    @Override
    public String getLocalValue() {
        return present.stream().distinct().collect(Collectors.joining("; "));
    }

    @Override
    public void resetLocal() {
        present.clear();
    }

    @Override
    public void merge(Accumulator<Parcel.Trouble, String> other) {
        present.addAll(((Troubles) other).present);
    }

    @Override
    public Troubles clone() {
        Troubles copy = new Troubles();
        copy.merge(this);
        return copy;
    }
}
