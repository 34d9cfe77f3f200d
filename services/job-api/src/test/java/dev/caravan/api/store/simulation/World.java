package dev.caravan.api.store.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The world is what the replicas of one simulation share. */
final class World {
    private final Agenda agenda;
    private final Referee referee;
    private final SimulatedDatabase database;
    private final @Nullable PlantedBug bug;
    final List<SimulatedReplica> replicas = new ArrayList<>();
    long kafkaAwayUntil;
    /** The receipts on the last records of Kafka, oldest first. */
    final Deque<String> kafkaReceipts = new ArrayDeque<>();

    /** The session that holds the advisory lock, unless it has ended since. */
    @Nullable
    LeadershipSession lockHolder;

    World(long seed, Set<Invariant> watched, @Nullable PlantedBug bug) {
        this.agenda = new Agenda(seed);
        this.referee = new Referee(agenda, watched);
        this.database = new SimulatedDatabase(agenda, referee, bug);
        this.bug = bug;
    }

    Agenda agenda() {
        return agenda;
    }

    Referee referee() {
        return referee;
    }

    SimulatedDatabase database() {
        return database;
    }

    boolean has(PlantedBug planted) {
        return bug == planted;
    }
}
