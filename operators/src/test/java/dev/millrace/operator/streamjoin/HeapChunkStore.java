package dev.millrace.operator.streamjoin;

import dev.millrace.operator.state.ChunkStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A store on the heap that counts its traffic. */
final class HeapChunkStore implements ChunkStore {
    private record Name(int group, long id) {}

    private final Map<Name, List<byte[]>> strings = new HashMap<>();

    long bytesRead;
    long bytesWritten;

    @Override
    public void put(int group, long id, byte[] chunk) {
        remove(group, id);
        append(group, id, chunk);
    }

    @Override
    public void append(int group, long id, byte[] chunk) {
        bytesWritten += chunk.length;
        strings.computeIfAbsent(new Name(group, id), name -> new ArrayList<>()).add(chunk.clone());
    }

    @Override
    public List<byte[]> read(int group, long id) {
        List<byte[]> chunks = strings.getOrDefault(new Name(group, id), List.of());
        chunks.forEach(chunk -> bytesRead += chunk.length);
        return chunks.stream().map(byte[]::clone).toList();
    }

    @Override
    public void remove(int group, long id) {
        strings.remove(new Name(group, id));
    }

    /** Without the headers and directories, which a group has even when it is empty. */
    long rowBytes() {
        return strings.entrySet().stream()
                .filter(string -> !List.of(Shelf.HEADER, Shelf.directory(0), Shelf.directory(1))
                        .contains(string.getKey().id))
                .flatMap(string -> string.getValue().stream())
                .mapToLong(chunk -> chunk.length)
                .sum();
    }
}
