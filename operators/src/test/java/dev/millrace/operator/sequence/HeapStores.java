package dev.millrace.operator.sequence;

import dev.millrace.core.value.Text;
import dev.millrace.operator.state.ChunkStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class HeapStores implements ChunkStore, ValueStore {
    private record Name(int group, Object id) {}

    private final Map<Name, List<byte[]>> stored = new HashMap<>();

    /** Besides the groups' headers. */
    long entries() {
        return stored.keySet().stream().filter(name -> !name.id.equals(0L)).count();
    }

    long bytes() {
        return stored.values().stream()
                .flatMap(List::stream)
                .mapToLong(chunk -> chunk.length)
                .sum();
    }

    @Override
    public void put(int group, long id, byte[] chunk) {
        remove(group, id);
        append(group, id, chunk);
    }

    @Override
    public void put(int group, byte[] key, byte[] state) {
        stored.put(new Name(group, Text.of(key)), List.of(state.clone()));
    }

    @Override
    public void append(int group, long id, byte[] chunk) {
        stored.computeIfAbsent(new Name(group, id), name -> new ArrayList<>()).add(chunk.clone());
    }

    @Override
    public List<byte[]> read(int group, long id) {
        return stored.getOrDefault(new Name(group, id), List.of()).stream()
                .map(byte[]::clone)
                .toList();
    }

    @Override
    public byte[] get(int group, byte[] key) {
        List<byte[]> state = stored.get(new Name(group, Text.of(key)));
        return state == null ? null : state.get(0).clone();
    }

    @Override
    public void remove(int group, long id) {
        stored.remove(new Name(group, id));
    }

    @Override
    public void remove(int group, byte[] key) {
        stored.remove(new Name(group, Text.of(key)));
    }
}
