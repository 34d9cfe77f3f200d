package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Journal;
import dev.caravan.events.trust.Position;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.namespace.Namespace;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A simulation is a minute and a half of several replicas under requests and faults, then calm, all from one seed. */
final class Simulation {
    private static final long STORM = 90_000;

    /** The calm outlasts the longest fault, with a timeout and a change of leader after it. */
    private static final long CALM = 50_000;

    private static final int LONGEST_FAULT = 20_000;

    private final World world;
    private final Agenda agenda;
    private final Random random;
    private final Referee referee;
    private final SimulatedDatabase database;
    private final List<SimulatedReplica> replicas;
    private final SimulatedNode node;
    private SimulatedDatabase.@Nullable Backup backup;

    /** This replica alone is sure to have seen what a restore has undone, so it must live. */
    private @Nullable SimulatedReplica witness;

    private boolean copiedBack;
    private int writes;

    Simulation(long seed) {
        this(seed, EnumSet.allOf(Invariant.class), null);
    }

    Simulation(long seed, Set<Invariant> watched, @Nullable PlantedBug bug) {
        world = new World(seed, watched, bug);
        agenda = world.agenda();
        random = agenda.random();
        referee = world.referee();
        database = world.database();
        replicas = world.replicas;
        node = new SimulatedNode(world);
    }

    /** Returns the records that the database ends with. */
    Set<Object> run() {
        boolean upgrading = random.nextInt(3) == 0;
        if (upgrading) {
            foundAtTheOldFormat();
        }
        for (int i = 0, count = 2 + random.nextInt(3); i < count; i++) {
            replicas.add(started(upgrading && i == 0));
        }
        agenda.faultRate(List.of(0.0, 0.002, 0.02).get(random.nextInt(3)));
        supervise();
        node.keepCalling();
        repeat(2_000, this::requests);
        repeat(4_000, () -> backup = database.isRestored() ? null : database.backup());
        repeat(8_000, this::fault);
        // The relay trims once a minute, but a late call of a former leader can arrive at any moment.
        repeat(10_000, () -> {
            var _ = new SimulatedRelayEffects(anyReplica(), world).trimOutbox();
        });
        if (upgrading) {
            agenda.after(random.nextLong(STORM), () -> replicas.getLast().raiseFormatLevel());
        }
        agenda.runFor(STORM, referee::throwIfBroken);
        agenda.faultRate(0);
        agenda.runFor(CALM, referee::throwIfBroken);
        requireSettled();
        Journal.Head settled = database.head();
        replicas.getLast().write("last");
        agenda.runFor(200, referee::throwIfBroken);
        referee.require(
                Invariant.EVERYTHING_SETTLES,
                referee.inKafka(settled.timeline()) > settled.index(),
                "a write did not reach Kafka at once");
        referee.requireNothingLost(database.values());
        referee.throwIfBroken();
        return database.values();
    }

    private void foundAtTheOldFormat() {
        var draft = new Draft(database.load(Position.NONE).state(), agenda.instant(), random);
        NamespaceRules.put(draft, Namespace.DEFAULT, "", Map.of());
        database.append(draft.commit().orElseThrow());
    }

    private SimulatedReplica started(boolean old) {
        var replica = new SimulatedReplica(world, old);
        replica.start();
        return replica;
    }

    private void supervise() {
        replicas.replaceAll(it -> it.isDead() ? started(it.isOld()) : it);
        agenda.after(1 + random.nextInt(3_000), this::supervise);
    }

    private void repeat(int longestPause, Runnable action) {
        agenda.after(random.nextInt(longestPause), () -> {
            if (agenda.now() < STORM) {
                action.run();
                repeat(longestPause, action);
            }
        });
    }

    /** Requests come in bursts, so that they share commits and contend for the head. The ledger refuses a few. */
    private void requests() {
        for (int i = random.nextInt(5); i > 0; i--) {
            agenda.after(random.nextInt(60), () -> {
                SimulatedReplica replica = anyReplica();
                if (replica.isServing()) {
                    switch (random.nextInt(10)) {
                        case 0 -> replica.write("no such name!");
                        case 1, 2, 3, 4 -> replica.read();
                        default -> replica.write("write-" + writes++);
                    }
                }
            });
        }
    }

    private void fault() {
        SimulatedReplica replica = anyReplica();
        int duration = random.nextInt(random.nextBoolean() ? 3_000 : LONGEST_FAULT);
        int kind = random.nextInt(8);
        agenda.trace("fault " + kind + " for " + duration + " ms, of replica " + replicas.indexOf(replica));
        // A moment of many requests is the worst one.
        requests();
        agenda.after(random.nextInt(60), () -> {
            switch (kind) {
                case 0 -> crash(replica);
                case 1 -> replica.freezeFor(duration);
                case 2 -> replica.cutOffFor(duration);
                case 3 -> world.kafkaAwayUntil = agenda.now() + duration;
                case 4 -> Optional.ofNullable(world.lockHolder).ifPresent(LeadershipSession::end);
                case 5 -> database.restart(1 + duration / 4);
                default -> restore(replica, duration);
            }
        });
    }

    private void crash(SimulatedReplica replica) {
        if (!(database.isRestored() && replica.equals(witness))) {
            replica.crash();
        }
    }

    /**
     * A folder that is copied back needs a witness: a replica, the node or Kafka. One replica and the node come back late,
     * so that the others may take the restored database past what they have seen.
     */
    private void restore(SimulatedReplica late, long lateBy) {
        SimulatedDatabase.Backup from = backup;
        if (from == null
                || database.isRestored()
                || !from.timeline().equals(database.head().timeline())) {
            return;
        }
        int kind = random.nextInt(3);
        Position seen = switch (kind) {
            case 0 ->
                late.isServing() && !late.isOld() ? late.committer().lineage().head() : Position.NONE;
            case 1 -> node.seen();
            default -> SimulatedNode.positionOf(Objects.requireNonNullElse(world.kafkaReceipts.peekLast(), ""));
        };
        copiedBack = seen.timeline().equals(from.timeline()) && seen.index() > from.index();
        witness = copiedBack && kind == 0 ? late : null;
        agenda.trace("restore to " + from + (copiedBack ? ", with a witness of kind " + kind : ", elsewhere"));
        database.restart(1 + random.nextInt(1_000));
        database.restore(from, !copiedBack);
        late.cutOffFor(lateBy);
        if (kind == 2 && copiedBack) {
            node.forget();
        } else {
            world.kafkaReceipts.clear();
            node.stayAwayFor(lateBy);
        }
        if (kind > 0 || random.nextBoolean()) {
            replicas.forEach(this::crash);
        }
    }

    private void requireSettled() {
        Journal.Head head = database.head();
        referee.require(
                Invariant.A_RESTORE_THAT_HAS_A_WITNESS_ENDS_THE_TIMELINE, !copiedBack || !database.isRestored(), head);
        for (SimulatedReplica replica : replicas) {
            boolean excused = replica.isOld()
                    && (replica.committer().isTooOld() || (!replica.isServing() && database.isAtNewFormat()));
            boolean current = replica.isServing()
                    && replica.state().timeline().equals(head.timeline())
                    && Referee.values(replica.state()).equals(database.values());
            referee.require(Invariant.EVERYTHING_SETTLES, excused || current, "a replica lags");
            referee.require(
                    Invariant.EVERYTHING_SETTLES,
                    replica.isDead() || replica.unanswered() == 0,
                    "a request has no answer");
        }
        long leaders = replicas.stream()
                .filter(it -> it.isServing() && it.election().isLeading())
                .count();
        referee.require(Invariant.EVERYTHING_SETTLES, leaders == 1, leaders + " replicas lead");
        referee.require(
                Invariant.EVERY_COMMIT_REACHES_KAFKA_IN_ORDER,
                referee.inKafka(head.timeline()) == head.index(),
                "Kafka lags");
        referee.require(Invariant.EVERYTHING_SETTLES, database.relayed() == head.index(), "the saved position lags");
    }

    private SimulatedReplica anyReplica() {
        return replicas.get(random.nextInt(replicas.size()));
    }
}
