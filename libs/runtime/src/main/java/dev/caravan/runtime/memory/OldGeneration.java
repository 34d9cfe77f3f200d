package dev.caravan.runtime.memory;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.Optional;

/**
 * This class collects the old generation of the serial collector early. JDK 25 lets it grow to {@code -Xmx} first, so
 * every service would in time take all the memory that it may, however little it holds.
 */
public final class OldGeneration {
    /** Less garbage than this is not worth a pause. */
    static final long SLACK = 64 << 20;

    private final MemoryPoolMXBean pool;

    private OldGeneration(MemoryPoolMXBean pool) {
        this.pool = pool;
    }

    /** Returns empty under another collector. */
    public static Optional<OldGeneration> ofSerialCollector() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Tenured Gen"))
                .findAny()
                .map(OldGeneration::new);
    }

    /**
     * Collects once the generation has grown by half since the last time, so the pauses cost no more than the growth
     * did.
     */
    public boolean collectIfGrown() {
        long live = pool.getCollectionUsage().getUsed();
        boolean grown = pool.getUsage().getUsed() > live + Math.max(live / 2, SLACK);
        if (grown) {
            System.gc();
        }
        return grown;
    }
}
