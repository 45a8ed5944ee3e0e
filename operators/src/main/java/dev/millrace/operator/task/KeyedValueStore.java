package dev.millrace.operator.task;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.sequence.ValueStore;
import java.io.IOException;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.jspecify.annotations.Nullable;

/** Keeps each key's state in Flink's keyed state. The key is the namespace, as a string because that needs {@code equals}. */
final class KeyedValueStore implements ValueStore {
    private final KeyedStateBackend<Integer> backend;
    private final ValueStateDescriptor<byte[]> states =
            new ValueStateDescriptor<>("states", BytePrimitiveArraySerializer.INSTANCE);

    KeyedValueStore(KeyedStateBackend<Integer> backend) {
        this.backend = backend;
    }

    @Override
    public byte @Nullable [] get(int group, byte[] key) {
        try {
            return state(group, key).value();
        } catch (IOException e) {
            throw KeyedChunkStore.failure(e);
        }
    }

    @Override
    public void put(int group, byte[] key, byte[] state) {
        try {
            state(group, key).update(state);
        } catch (IOException e) {
            throw KeyedChunkStore.failure(e);
        }
    }

    @Override
    public void remove(int group, byte[] key) {
        state(group, key).clear();
    }

    private ValueState<byte[]> state(int group, byte[] key) {
        backend.setCurrentKey(GroupKeys.of(group));
        String name = new String(key, ISO_8859_1);
        try {
            return backend.getPartitionedState(name, StringSerializer.INSTANCE, states);
        } catch (Exception e) {
            throw KeyedChunkStore.failure(e);
        }
    }
}
