package dev.caravan.scheduler.placement;

import dev.caravan.scheduler.fleet.Fleet;
import java.util.LinkedHashMap;

/** This cache keeps the feasible nodes last used, until a node changes. It saves work and never changes an answer. */
public final class FeasibleNodesCache {
    private static final int KEPT = 128;

    private final Fleet fleet;
    private final LinkedHashMap<NodeRequirements, FeasibleNodes> recent = new LinkedHashMap<>(16, 0.75f, true);
    private long revision;

    public FeasibleNodesCache(Fleet fleet) {
        this.fleet = fleet;
    }

    Fleet fleet() {
        return fleet;
    }

    FeasibleNodes of(NodeRequirements wanted) {
        if (revision != fleet.revision()) {
            revision = fleet.revision();
            recent.clear();
        }
        FeasibleNodes feasible = recent.computeIfAbsent(wanted, _ -> new FeasibleNodes(wanted, fleet));
        if (recent.size() > KEPT) {
            recent.pollFirstEntry();
        }
        return feasible;
    }
}
