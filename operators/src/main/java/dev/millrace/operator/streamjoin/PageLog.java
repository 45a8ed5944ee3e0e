package dev.millrace.operator.streamjoin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Entries that are added at the end and dropped from the start, in pages. An entry's address is its page's number and its
 * offset there. Saving writes only the bytes that are new, so checkpoints are incremental, and loading gives every entry
 * the address that it had.
 */
final class PageLog {
    static final int OFFSET_BITS = 15;
    static final int FIRST_PAGE = 1;

    /** Half of the page numbers that there are. */
    static final int MANY_PAGES = 1 << (Integer.SIZE - 2 - OFFSET_BITS);

    private static final int SINGLE_PAGE_OFFSET_BITS = 30;
    private static final int MIN_CAPACITY = 128;

    /** A page, and what its owner notes about the rows in it. */
    static final class Page {
        byte[] bytes;
        int used;
        int saved;

        long rows;
        int deadBytes;
        long earliest = Long.MAX_VALUE;
        long latest = Long.MIN_VALUE;

        /** No row before this time still has to be padded. */
        long unpadded = Long.MAX_VALUE;

        private Page(int capacity) {
            bytes = new byte[capacity];
        }
    }

    private final Shelf shelf;
    private final long baseId;
    private final int offsetBits;
    private final int pageBytes;
    private final List<Page> pages = new ArrayList<>();

    /** The pages' arrays once more, since a visit to a page on the way to its bytes would be a cache miss. */
    private byte[][] arrays = new byte[1][];

    private int firstPage = FIRST_PAGE;
    private long memoryBytes;
    private long usedBytes;
    private long unsavedBytes;

    private PageLog(Shelf shelf, long baseId, int offsetBits, int pageBytes) {
        this.shelf = shelf;
        this.baseId = baseId;
        this.offsetBits = offsetBits;
        this.pageBytes = pageBytes;
    }

    /** An entry that is larger than a page gets one to itself. */
    static PageLog paged(Shelf shelf, long baseId, int pageBytes) {
        return new PageLog(shelf, baseId, OFFSET_BITS, pageBytes);
    }

    /** A log whose one page grows as needed. */
    static PageLog single(Shelf shelf, long id) {
        return new PageLog(shelf, id - FIRST_PAGE, SINGLE_PAGE_OFFSET_BITS, 1 << SINGLE_PAGE_OFFSET_BITS);
    }

    /** Reads the pages from {@code first} up to {@code end} into an empty log. */
    void load(int first, int end) {
        firstPage = first;
        for (int number = first; number < end; number++) {
            List<byte[]> chunks = shelf.read(baseId + number);
            int length = 0;
            for (byte[] chunk : chunks) {
                length += chunk.length;
            }
            Page page = addPage(Math.max(length, Math.min(length + length / 8 + MIN_CAPACITY, pageBytes)));
            for (byte[] chunk : chunks) {
                System.arraycopy(chunk, 0, page.bytes, page.used, chunk.length);
                page.used += chunk.length;
            }
            page.saved = length;
            usedBytes += length;
        }
    }

    /** Makes room for an entry and returns its address. The last page may get a new array. */
    int allocate(int length) {
        Page page = pages.isEmpty() ? addPage(Math.max(length, MIN_CAPACITY)) : pages.get(pages.size() - 1);
        if (page.used + length > Math.min(page.bytes.length, pageBytes)) {
            page = makeRoom(page, length);
        }
        int address = address(endPage() - 1, page.used);
        page.used += length;
        usedBytes += length;
        unsavedBytes += length;
        return address;
    }

    int address(int pageNumber, int offset) {
        return (pageNumber << offsetBits) | offset;
    }

    Page pageOf(int address) {
        return page(address >>> offsetBits);
    }

    byte[] bytesOf(int address) {
        return arrays[(address >>> offsetBits) - firstPage];
    }

    Page page(int number) {
        return pages.get(number - firstPage);
    }

    int offset(int address) {
        return address & ((1 << offsetBits) - 1);
    }

    /** The least address that is still in the log. */
    int floor() {
        return firstPage << offsetBits;
    }

    int firstPage() {
        return firstPage;
    }

    int endPage() {
        return firstPage + pages.size();
    }

    long memoryBytes() {
        return memoryBytes;
    }

    long usedBytes() {
        return usedBytes;
    }

    long unsavedBytes() {
        return unsavedBytes;
    }

    void save() {
        for (int number = endPage() - 1; unsavedBytes > 0; number--) {
            Page page = page(number);
            shelf.write(baseId + number, page.saved, Arrays.copyOfRange(page.bytes, page.saved, page.used));
            unsavedBytes -= page.used - page.saved;
            page.saved = page.used;
        }
    }

    /** Frees the pages before this one, in memory and in the store. */
    void dropBefore(int number) {
        List<Page> dropped = pages.subList(0, number - firstPage);
        for (Page page : dropped) {
            if (page.saved > 0) {
                shelf.remove(baseId + firstPage);
            }
            firstPage++;
            memoryBytes -= page.bytes.length;
            usedBytes -= page.used;
            unsavedBytes -= page.used - page.saved;
        }
        arrays = Arrays.copyOfRange(arrays, dropped.size(), arrays.length + dropped.size());
        dropped.clear();
    }

    /** Frees all pages, and numbers the next ones from the start. */
    void clear() {
        dropBefore(endPage());
        firstPage = FIRST_PAGE;
    }

    private Page makeRoom(Page last, int length) {
        int needed = last.used + length;
        if (last.used > 0 && needed > pageBytes) {
            return addPage(Math.max(length, pageBytes));
        }
        int capacity = Math.max(needed, (int) Math.min(2L * last.bytes.length, pageBytes));
        memoryBytes += capacity - last.bytes.length;
        last.bytes = Arrays.copyOf(last.bytes, capacity);
        arrays[pages.size() - 1] = last.bytes;
        return last;
    }

    private Page addPage(int capacity) {
        Page page = new Page(capacity);
        if (pages.size() == arrays.length) {
            arrays = Arrays.copyOf(arrays, 2 * arrays.length);
        }
        arrays[pages.size()] = page.bytes;
        pages.add(page);
        memoryBytes += capacity;
        return page;
    }
}
