package dev.millrace.operator.streamjoin;

import dev.millrace.core.value.Words;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * The changes to a spilled key group that wait for its next pass. An entry is a byte of flags, the clock, and one or two
 * records. A checkpoint saves them as they are, so a barrier does not have to wait for a pass.
 */
final class ChangeQueue {
    private static final int RIGHT = 1;
    private static final int WITHDRAWS = 2;
    private static final int ADDS = 4;
    private static final int RECORDS_AT = 1 + Long.BYTES;

    private final PageLog log;
    private final Change[] changes;

    ChangeQueue(List<Side> sides, Shelf shelf, int pageBytes) {
        log = PageLog.paged(shelf, Shelf.QUEUE, pageBytes);
        changes = sides.stream().map(Change::new).toArray(Change[]::new);
    }

    long memoryBytes() {
        return log.memoryBytes();
    }

    void add(Change change) {
        int beforeLength = change.withdraws ? change.before.length() : 0;
        int afterLength = change.adds ? change.after.length() : 0;
        int address = log.allocate(RECORDS_AT + beforeLength + afterLength);
        byte[] bytes = log.pageOf(address).bytes;
        int at = log.offset(address);
        bytes[at] = (byte) (change.side.port * RIGHT | (change.withdraws ? WITHDRAWS : 0) | (change.adds ? ADDS : 0));
        Words.set(bytes, at + 1, change.clock);
        if (change.withdraws) {
            System.arraycopy(change.before.bytes(), change.before.start(), bytes, at + RECORDS_AT, beforeLength);
        }
        if (change.adds) {
            at += RECORDS_AT + beforeLength;
            System.arraycopy(change.after.bytes(), change.after.start(), bytes, at, afterLength);
        }
    }

    /** Hands over every change, by the hash of its key and for each key in the order in which they came. */
    void drain(Consumer<Change> consumer) {
        if (log.usedBytes() == 0) {
            return;
        }
        Addresses order = new Addresses();
        for (int number = log.firstPage(); number < log.endPage(); number++) {
            for (int at = 0; at < log.page(number).used; ) {
                order.add(log.address(number, at));
                at = read(log.address(number, at)).subject().end();
            }
        }
        order.sortBy(address -> read(address).subject().hash());
        for (int index = 0; index < order.size(); index++) {
            consumer.accept(read(order.get(index)));
        }
        log.clear();
    }

    void save(ByteBuffer header) {
        log.save();
        header.putInt(log.endPage());
    }

    void restore(ByteBuffer header) {
        log.load(PageLog.FIRST_PAGE, header.getInt());
    }

    private Change read(int address) {
        byte[] bytes = log.pageOf(address).bytes;
        int at = log.offset(address);
        Change change = changes[bytes[at] & RIGHT];
        change.withdraws = (bytes[at] & WITHDRAWS) != 0;
        change.adds = (bytes[at] & ADDS) != 0;
        change.clock = Words.get(bytes, at + 1);
        change.before.at(bytes, at + RECORDS_AT);
        change.after.at(bytes, change.withdraws ? change.before.end() : at + RECORDS_AT);
        return change;
    }
}
