package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.store.AllocStore;
import dev.caravan.agent.disk.DiskRoom;
import dev.caravan.agent.disk.FolderUsage;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The disk guard notices when the node is short of disk, and makes room. It collects ended allocations, and then evicts
 * the one that is furthest over its {@code ephemeral_disk}. It writes nothing, so it works on a full disk.
 */
public final class DiskGuard {
    /** This type of event marks an allocation whose files go as soon as it has stopped. */
    static final String EVICTED = "Evicted";

    private record Overrun(AllocState state, long usedBytes) {
        long allowedBytes() {
            return state.assigned().allocatedResources().shared().diskMb() << 20;
        }

        long excess() {
            return usedBytes - allowedBytes();
        }
    }

    private static final System.Logger LOG = System.getLogger(DiskGuard.class.getName());
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    /** Measuring every allocation is costly, so it is not soon repeated when it has found nothing. */
    private static final Duration AFTER_NOTHING_FOUND = Duration.ofSeconds(10);

    private static final Duration UNTIL_COMMITTED = Duration.ofSeconds(5);

    private final Allocations allocations;
    private final AllocStore store;
    private final Runnable changed;
    private volatile DiskRoom.@Nullable Shortage shortage;

    /** @param changed is told when {@link #nodeAttributes} has changed */
    public DiskGuard(Allocations allocations, Runnable changed) {
        this.allocations = allocations;
        this.changed = changed;
        store = allocations.store();
    }

    public Map<String, String> nodeAttributes() {
        DiskRoom.Shortage now = shortage;
        return now == null ? Map.of() : Map.of(Node.DISK_SHORTAGE, now.words());
    }

    /** Returns whether the node is short of disk now. */
    public boolean measure() throws IOException {
        DiskRoom.Shortage now = store.room().shortage(shortage != null).orElse(null);
        if (!Objects.equals(now, shortage)) {
            shortage = now;
            if (now == null) {
                LOG.log(Level.INFO, "The disk has room again, so the node takes new work");
            } else {
                LOG.log(Level.WARNING, "The node is short of disk, and takes no new work: {0}", now.words());
            }
            changed.run();
        }
        return now != null;
    }

    /** Takes the next step that the disk needs, and returns how long to wait before the one after. */
    public Duration check() throws IOException, InterruptedException {
        while (measure()) {
            if (!allocations.collectOldest()) {
                return evictOne() ? INTERVAL : AFTER_NOTHING_FOUND;
            }
        }
        return INTERVAL;
    }

    /** What filled the disk often dies of it, and can be collected as soon as the cluster has heard of that. */
    private static boolean hasJustEnded(AllocState state) {
        Instant ended = state.record().ended();
        return ended != null && ended.plus(UNTIL_COMMITTED).isAfter(Instant.now());
    }

    /** Returns whether room is about to be made. */
    private boolean evictOne() throws IOException {
        List<AllocState> live =
                allocations.states().filter(it -> it.record().ended() == null).toList();
        if (live.stream().anyMatch(AllocState::isEvicted)
                || allocations.states().anyMatch(DiskGuard::hasJustEnded)) {
            return true;
        }
        DiskRoom.Shortage known = shortage;
        if (known == null) {
            return false;
        }
        Map<Path, Long> sizes = FolderUsage.bytes(
                live.stream().flatMap(it -> store.folders(it.id()).stream()).toList(), known.resource());
        Optional<Overrun> furthest = live.stream()
                .map(it -> new Overrun(
                        it,
                        store.folders(it.id()).stream()
                                .mapToLong(folder -> sizes.getOrDefault(folder, 0L))
                                .sum()))
                .filter(it -> it.excess() > 0)
                .max(Comparator.comparingLong(Overrun::excess));
        // Room may have come while the folders were measured.
        if (furthest.isEmpty() || !measure()) {
            return false;
        }
        String reason = reason(furthest.get(), known);
        LOG.log(
                Level.WARNING,
                "Evicting allocation {0}: {1}",
                furthest.get().state().id(),
                reason);
        furthest.get().state().evict(reason);
        return true;
    }

    private static String reason(Overrun overrun, DiskRoom.Shortage shortage) {
        long allowedMb = overrun.allowedBytes() >> 20;
        String use = switch (shortage.resource()) {
            case BYTES ->
                "uses %d MB, and its ephemeral_disk is %d MB"
                        .formatted(Math.ceilDiv(overrun.usedBytes(), 1 << 20), allowedMb);
            case INODES ->
                "has %d files, and its ephemeral_disk of %d MB allows %d"
                        .formatted(
                                overrun.usedBytes() / FolderUsage.BYTES_AN_INODE,
                                allowedMb,
                                overrun.allowedBytes() / FolderUsage.BYTES_AN_INODE);
        };
        return "The allocation " + use + ". The node is short of disk (" + shortage.words()
                + "), so it is stopped and its files are removed";
    }
}
