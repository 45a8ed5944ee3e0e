package dev.millrace.operator.changelog;

/** What each row of a batch does to its group, so that one call at a time can go over them all. */
final class Steps {
    final Group[] groups;

    /** 1 for a row that is added, -1 for one that is withdrawn, and 0 for a withdrawal from no group. */
    final int[] signs;

    /** Whether the row makes its group, whose values are then left over from before, if anything. */
    final boolean[] opens;

    /** Whether it withdraws the last row of its group. */
    final boolean[] closes;

    /** Whether it changes the value of any call. */
    final boolean[] changes;

    Steps(int size) {
        groups = new Group[size];
        signs = new int[size];
        opens = new boolean[size];
        closes = new boolean[size];
        changes = new boolean[size];
    }

    int size() {
        return groups.length;
    }
}
