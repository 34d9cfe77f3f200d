package dev.caravan.api.store.simulation;

import dev.caravan.events.cluster.EventFrame;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.namespace.Namespace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The referee is told all that happens, and checks the invariants. Each write makes a namespace of its own. */
final class Referee {
    private final Agenda agenda;
    private final Set<Invariant> watched;
    private final Set<Object> everDurable = new HashSet<>();

    /** After a restore, an index has had more than one state. */
    private final Map<Long, List<Set<Object>>> statesByIndex = new HashMap<>();

    private final List<Namespace> acknowledged = new ArrayList<>();
    private final Set<Object> lostToRestores = new HashSet<>();
    private final Map<String, Long> lastDurable = new HashMap<>();

    /** How far a reader of Kafka has come in each timeline, with no gap since the snapshot at its beginning. */
    private final Map<String, Long> inKafka = new HashMap<>();

    private String timeline = "";
    private @Nullable String broken;

    Referee(Agenda agenda, Set<Invariant> watched) {
        this.agenda = agenda;
        this.watched = watched;
        statesByIndex.put(0L, List.of(Set.of()));
    }

    /** A breach is only noted here, since a future would swallow an exception. */
    void require(Invariant invariant, boolean holds, Object detail) {
        if (!holds && broken == null && watched.contains(invariant)) {
            broken = invariant + " is broken at " + agenda.now() + " ms: " + detail;
        }
    }

    void throwIfBroken() {
        if (broken != null) {
            throw new AssertionError(broken);
        }
    }

    void timelineBegan(String name, long index) {
        agenda.trace(name + " begins at " + index);
        timeline = name;
        inKafka.put(name, index);
        lastDurable.put(name, index);
    }

    void durable(String in, Commit commit, Set<Object> state) {
        agenda.trace("commit " + commit.index() + " " + commit.changes());
        commit.changes().forEach(change -> everDurable.add(change.value()));
        statesByIndex.computeIfAbsent(commit.index(), _ -> new ArrayList<>()).add(state);
        lastDurable.merge(in, commit.index(), Math::max);
    }

    void restored(List<Commit> lost) {
        lost.forEach(commit -> commit.changes().forEach(change -> lostToRestores.add(change.value())));
    }

    void acknowledged(Namespace written) {
        acknowledged.add(written);
    }

    void shown(State state) {
        Set<Object> values = values(state);
        require(Invariant.NOTHING_SHOWS_BEFORE_IT_IS_DURABLE, everDurable.containsAll(values), state.index());
        require(
                Invariant.A_REPLICAS_STATE_EQUALS_THE_DATABASES,
                statesByIndex.getOrDefault(state.index(), List.of()).contains(values),
                state.index());
    }

    /** Returns the check for the state that a sync which begins now ends with. */
    Consumer<State> syncBegins() {
        int before = acknowledged.size();
        return state -> requireHolds(Invariant.A_READ_AFTER_SYNC_SEES_ALL_THAT_WAS_ACKNOWLEDGED, before, values(state));
    }

    void requireNothingLost(Set<Object> stored) {
        requireHolds(Invariant.NOTHING_ACKNOWLEDGED_IS_LOST, acknowledged.size(), stored);
    }

    /** Readers leave a timeline that has ended, so gaps in it do no harm. */
    void offeredToKafka(List<EventFrame> frames) {
        long position = inKafka(timeline);
        for (EventFrame frame : frames) {
            require(
                    Invariant.NOTHING_SHOWS_BEFORE_IT_IS_DURABLE,
                    frame.previous() == frame.index()
                            || frame.index() <= lastDurable.getOrDefault(frame.timeline(), 0L),
                    frame);
            if (frame.timeline().equals(timeline)) {
                require(Invariant.EVERY_COMMIT_REACHES_KAFKA_IN_ORDER, frame.previous() <= position, frame);
                position = Math.max(position, frame.index());
            }
        }
    }

    void storedInKafka(EventFrame frame) {
        if (frame.previous() == inKafka(frame.timeline())) {
            inKafka.put(frame.timeline(), frame.index());
        }
    }

    long inKafka(String of) {
        return inKafka.getOrDefault(of, 0L);
    }

    void trimmed(String in, long index) {
        require(Invariant.ONLY_WHAT_WAS_RELAYED_IS_TRIMMED, index <= inKafka(in), index);
    }

    private void requireHolds(Invariant invariant, int count, Set<Object> values) {
        for (Namespace written : acknowledged.subList(0, count)) {
            require(invariant, values.contains(written) || lostToRestores.contains(written), written);
        }
    }

    static Set<Object> values(State state) {
        return Stream.<Object>concat(
                        state.table(Kind.NAMESPACE).all(),
                        state.table(Kind.FORMAT).all())
                .collect(Collectors.toSet());
    }
}
