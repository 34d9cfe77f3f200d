package dev.caravan.api.store.simulation;

import dev.caravan.api.store.Committer;
import dev.caravan.api.store.Election;
import dev.caravan.api.store.ReceiptIssuer;
import dev.caravan.api.store.RecordedLog;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.delivery.Relay;
import dev.caravan.ledger.formats.FormatRules;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.format.FormatLevel;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A simulated replica is one job-api process: the real cores, wired as the edge wires them. */
final class SimulatedReplica {
    private final World world;
    private final Agenda agenda;
    private final Referee referee;
    private final boolean old;
    private final RecordedLog log = new RecordedLog();
    private final Committer committer;
    private final ReceiptIssuer receipts;
    private final Election election;
    private final Relay relay;
    private State checked;
    private boolean serving;
    private boolean dead;
    private long frozenUntil;
    private long cutOffUntil;
    private int unanswered;

    /** @param old whether it is of the release before, which does not know the highest format */
    SimulatedReplica(World world, boolean old) {
        this.world = world;
        this.agenda = world.agenda();
        this.referee = world.referee();
        this.old = old;
        committer = new Committer(
                new SimulatedJournal(this, world), work -> after(0, work), agenda::instant, agenda.random(), log);
        receipts = new ReceiptIssuer(committer, SimulatedNode.CLUSTER_TOKEN);
        election = new Election(committer, log);
        relay = new Relay(
                committer,
                receipts,
                election,
                new SimulatedRelayEffects(this, world),
                () -> agenda.now() * 1_000_000,
                log);
        checked = state();
    }

    /** A process whose first write fails exits. */
    void start() {
        var _ = committer.commit(Write.of(Draft::index)).whenComplete((_, failure) -> {
            dead = failure != null;
            serving = !dead;
            after(0, new LeadershipSession(this, world)::bid);
            after(0, this::relay);
        });
    }

    private void relay() {
        var _ = relay.step().thenAccept(pause -> after(Math.max(1, pause.toMillis()), this::relay));
    }

    /** Runs the work in this process: late if that is frozen, and never if it is dead. */
    void after(long delay, Runnable work) {
        agenda.after(delay, () -> {
            if (agenda.now() < frozenUntil) {
                after(frozenUntil - agenda.now(), work);
            } else if (!dead) {
                work.run();
                check();
            }
        });
    }

    void notifyOf(long index) {
        if (serving && !isCutOff() && !agenda.fault()) {
            after(agenda.latency(), () -> committer.expect(index));
        }
    }

    void write(String name) {
        after(0, () -> {
            var _ = answered(committer.commit(Write.of(draft -> NamespaceRules.put(draft, name, "", Map.of()))))
                    .thenAccept(done -> referee.acknowledged(done.value()));
        });
    }

    void raiseFormatLevel() {
        after(0, () -> {
            var _ = answered(committer.commit(Write.of(draft -> FormatRules.raise(draft, FormatLevel.HIGHEST))));
        });
    }

    void read() {
        after(0, () -> {
            Consumer<State> check = referee.syncBegins();
            var _ = answered(committer.sync()).thenAccept(current -> {
                if (current) {
                    check.accept(state());
                }
            });
        });
    }

    /** Answers a node's call as the edge does: its receipts are checked first, and it gets a new one. */
    void call(String shown, Consumer<String> answer) {
        after(0, () -> {
            var _ = receipts.check(Stream.of(shown.split(",")))
                    .thenCompose(_ -> committer.sync())
                    .thenAccept(current -> answer.accept(current ? receipts.issue() : ""));
        });
    }

    private <T> CompletableFuture<T> answered(CompletableFuture<T> request) {
        boolean mustRefuse = committer.isTooOld();
        unanswered++;
        return request.whenComplete((_, failure) -> {
            unanswered--;
            referee.require(
                    Invariant.A_REPLICA_THAT_IS_TOO_OLD_SAYS_SO_AND_COMMITS_NOTHING,
                    !mustRefuse || (failure != null && failure.toString().contains("is too old")),
                    "its answer was " + failure);
        });
    }

    private void check() {
        if (!state().equals(checked)) {
            checked = state();
            referee.shown(checked);
        }
        if (committer.isTooOld()) {
            referee.require(
                    Invariant.A_REPLICA_THAT_IS_TOO_OLD_SAYS_SO_AND_COMMITS_NOTHING,
                    log.errors().size() == 1 && log.errors().getFirst().contains("is too old") && !election.isLeading(),
                    log.errors());
        } else {
            referee.require(Invariant.NO_OTHER_ERROR_IS_LOGGED, log.errors().isEmpty(), log.errors());
        }
    }

    void crash() {
        dead = true;
    }

    void freezeFor(long duration) {
        frozenUntil = agenda.now() + duration;
    }

    void cutOffFor(long duration) {
        cutOffUntil = agenda.now() + duration;
    }

    boolean isCutOff() {
        return agenda.now() < cutOffUntil;
    }

    boolean isDead() {
        return dead;
    }

    boolean isServing() {
        return serving && !dead;
    }

    boolean isOld() {
        return old;
    }

    int unanswered() {
        return unanswered;
    }

    Committer committer() {
        return committer;
    }

    Election election() {
        return election;
    }

    State state() {
        return committer.replica().state();
    }
}
