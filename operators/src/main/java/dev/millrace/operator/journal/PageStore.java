package dev.millrace.operator.journal;

import java.util.stream.LongStream;

/** Where pages are kept, so that a checkpoint holds them and a restore gives each key group's to its new owner. */
public interface PageStore {
    void put(int group, long page, byte[] bytes);

    byte[] get(int group, long page);

    void remove(int group, long page);

    /** The numbers of a group's pages, in any order. */
    LongStream numbers(int group);
}
