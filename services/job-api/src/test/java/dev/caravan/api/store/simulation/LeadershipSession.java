package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Election;
import dev.caravan.api.store.Unavailable;

/** A leadership session is one connection on which a replica bids, as the edge's {@code Leadership} does. */
final class LeadershipSession {
    private static final long IDLE_TIMEOUT = 10_000;

    private final SimulatedReplica replica;
    private final World world;
    private final Connection connection;
    private long lastHeard;
    private boolean ended;

    LeadershipSession(SimulatedReplica replica, World world) {
        this.replica = replica;
        this.world = world;
        this.connection = new Connection(replica, world);
        this.lastHeard = world.agenda().now();
    }

    void bid() {
        Election election = replica.election();
        Election.Move move = election.next();
        var _ = connection.call(5_000, () -> onServer(move)).whenComplete((holds, lost) -> {
            election.answered(lost == null && holds);
            if (lost == null) {
                replica.after(1_000, this::bid);
            } else {
                end();
                replica.after(250, () -> new LeadershipSession(replica, world).bid());
            }
        });
    }

    /** The server frees the lock at once, and the replica learns of that only at its next move. */
    void end() {
        ended = true;
    }

    private boolean isAlive() {
        return !ended
                && !replica.isDead()
                && connection.isOpen()
                && world.agenda().now() - lastHeard < IDLE_TIMEOUT;
    }

    private boolean onServer(Election.Move move) {
        if (!isAlive()) {
            throw Unavailable.database();
        }
        lastHeard = world.agenda().now();
        LeadershipSession holder = world.lockHolder;
        if (move == Election.Move.BID && (holder == null || !holder.isAlive())) {
            world.lockHolder = this;
        }
        if (move == Election.Move.RESIGN && equals(holder) && !world.has(PlantedBug.AN_OLD_LEADER_KEEPS_THE_LOCK)) {
            world.lockHolder = null;
        }
        return move == Election.Move.KEEP || equals(world.lockHolder);
    }
}
