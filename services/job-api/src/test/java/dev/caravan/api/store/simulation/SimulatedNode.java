package dev.caravan.api.store.simulation;

import dev.caravan.events.trust.HeldReceipts;
import dev.caravan.events.trust.Position;
import dev.caravan.events.trust.Receipts;

/** A simulated node calls a replica now and then, and keeps the receipts. It also shows one that it has made up. */
final class SimulatedNode {
    static final String CLUSTER_TOKEN = "token";

    private final World world;
    private HeldReceipts held = new HeldReceipts();
    private long awayUntil;

    SimulatedNode(World world) {
        this.world = world;
    }

    /** The position of a receipt that a replica has issued. */
    static Position positionOf(String receipt) {
        return new Receipts(CLUSTER_TOKEN, "cluster").verified(receipt).orElse(Position.NONE);
    }

    void keepCalling() {
        Agenda agenda = world.agenda();
        SimulatedReplica replica = world.replicas.get(agenda.random().nextInt(world.replicas.size()));
        if (agenda.now() >= awayUntil && replica.isServing()) {
            String forged = new Receipts(world.has(PlantedBug.A_NODE_CAN_SIGN) ? CLUSTER_TOKEN : "guess", "cluster")
                    .issue(seen().at(Integer.MAX_VALUE));
            String shown = world.has(PlantedBug.A_NODE_SHOWS_NO_RECEIPT) ? "" : held.text();
            replica.call(shown + "," + forged, held::add);
        }
        agenda.after(1 + agenda.random().nextInt(3_000), this::keepCalling);
    }

    void stayAwayFor(long duration) {
        awayUntil = world.agenda().now() + duration;
    }

    void forget() {
        held = new HeldReceipts();
    }

    Position seen() {
        return positionOf(held.text().substring(held.text().lastIndexOf(',') + 1));
    }
}
