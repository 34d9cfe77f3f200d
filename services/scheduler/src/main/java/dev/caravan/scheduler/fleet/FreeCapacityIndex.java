package dev.caravan.scheduler.fleet;

/**
 * This index finds the next node with enough free CPU and memory without visiting the full ones. It is a binary tree in
 * two arrays: the leaves are the nodes by position, and each inner entry holds the most that any node below it has
 * free.
 */
final class FreeCapacityIndex {
    static final int NONE = Integer.MAX_VALUE;

    private int leaves = 1;
    private long[] cpu = new long[2];
    private long[] memory = new long[2];

    void set(int position, long freeCpu, long freeMemory) {
        while (position >= leaves) {
            grow();
        }
        cpu[leaves + position] = freeCpu;
        memory[leaves + position] = freeMemory;
        for (int entry = (leaves + position) / 2; entry > 0; entry /= 2) {
            refresh(entry);
        }
    }

    /** Returns the first position at or after {@code from} that has both, or {@link #NONE}. */
    int next(int from, long wantedCpu, long wantedMemory) {
        return search(1, 0, leaves, from, wantedCpu, wantedMemory);
    }

    private int search(int entry, int first, int width, int from, long wantedCpu, long wantedMemory) {
        if (first + width <= from || cpu[entry] < wantedCpu || memory[entry] < wantedMemory) {
            return NONE;
        }
        if (width == 1) {
            return first;
        }
        int half = width / 2;
        int found = search(2 * entry, first, half, from, wantedCpu, wantedMemory);
        return found != NONE ? found : search(2 * entry + 1, first + half, half, from, wantedCpu, wantedMemory);
    }

    private void grow() {
        cpu = doubled(cpu);
        memory = doubled(memory);
        leaves *= 2;
        for (int entry = leaves - 1; entry > 0; entry--) {
            refresh(entry);
        }
    }

    private long[] doubled(long[] tree) {
        long[] larger = new long[4 * leaves];
        System.arraycopy(tree, leaves, larger, 2 * leaves, leaves);
        return larger;
    }

    private void refresh(int entry) {
        cpu[entry] = Math.max(cpu[2 * entry], cpu[2 * entry + 1]);
        memory[entry] = Math.max(memory[2 * entry], memory[2 * entry + 1]);
    }
}
