package dev.millrace.operator.task;

import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.journal.PageStore;
import java.util.stream.LongStream;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.ThrowingRunnable;

/** Keeps pages in Flink's keyed state, a map for each key group. */
final class KeyedPageStore implements PageStore {
    private final KeyContext keys;
    private final MapState<Long, byte[]> pages;

    KeyedPageStore(KeyContext keys, KeyedStateStore state) {
        this.keys = keys;
        pages = state.getMapState(
                new MapStateDescriptor<>("pages", LongSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE));
    }

    @Override
    public void put(int group, long page, byte[] bytes) {
        inGroup(group, () -> pages.put(page, bytes));
    }

    @Override
    public byte[] get(int group, long page) {
        keys.setCurrentKey(GroupKeys.of(group));
        return FunctionUtils.uncheckedSupplier(() -> pages.get(page)).get();
    }

    @Override
    public void remove(int group, long page) {
        inGroup(group, () -> pages.remove(page));
    }

    @Override
    public LongStream numbers(int group) {
        LongStream.Builder numbers = LongStream.builder();
        inGroup(group, () -> pages.keys().forEach(numbers::add));
        return numbers.build();
    }

    private void inGroup(int group, ThrowingRunnable<Exception> access) {
        keys.setCurrentKey(GroupKeys.of(group));
        ThrowingRunnable.unchecked(access).run();
    }
}
