package dev.caravan.ledger.state;

import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.format.FormatNeeded;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.FormatGate;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import dev.caravan.model.text.Texts;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** A draft is the next commit, while it is being decided. Rules read its state, which includes the changes so far. */
public final class Draft {
    /** An entry of PostgreSQL's indexes holds 2,704 bytes, and the history's has more than the key. */
    private static final int MAX_KEY_BYTES = 2048;

    private record Slot(Kind<?> kind, String key) {}

    private final State before;
    private final Instant now;
    private final RandomGenerator random;
    private final List<Change<?>> changes = new ArrayList<>();
    private final List<PlanOutcome> outcomes = new ArrayList<>();
    private final int formatLevel;
    private State state;

    public Draft(State before, Instant now, RandomGenerator random) {
        this.before = before;
        this.formatLevel = before.index() == 0 ? FormatLevel.HIGHEST : before.formatLevel();
        this.now = now;
        this.random = random;
        this.state = before.at(before.index() + 1);
    }

    public State state() {
        return state;
    }

    public long index() {
        return state.index();
    }

    public Instant now() {
        return now;
    }

    public RandomGenerator random() {
        return random;
    }

    /** Runs a rule all or nothing: if it throws, the draft is as it was. */
    public <R> R attempt(Function<Draft, R> rule) {
        State saved = state;
        int savedChanges = changes.size();
        int savedOutcomes = outcomes.size();
        try {
            return rule.apply(this);
        } catch (RuntimeException e) {
            state = saved;
            changes.subList(savedChanges, changes.size()).clear();
            outcomes.subList(savedOutcomes, outcomes.size()).clear();
            throw e;
        }
    }

    /** The level that this commit is written at. A rise counts only from the next commit, which an older replica never reads. */
    public int formatLevel() {
        return formatLevel;
    }

    /** Throws {@link FormatNeeded} if some live process could not read the record. */
    public <V> void put(Kind<V> kind, V value, Cause cause) {
        var change = new Change<>(kind, value, false, cause);
        requireStorable(kind, change.key());
        int level = formatLevel();
        if (level < FormatLevel.HIGHEST && kind != Kind.FORMAT) {
            if (kind.since() > level) {
                throw new FormatNeeded("a record of kind " + kind, kind.since(), level);
            }
            FormatGate.require(level, kind.name(), value);
            FormatGate.require(level, "the event's type", cause);
        }
        apply(change);
    }

    public <V> void remove(Kind<V> kind, V value, Cause cause) {
        apply(new Change<>(kind, value, true, cause));
    }

    public void decide(PlanOutcome outcome) {
        outcomes.add(outcome);
    }

    /** The jobs of which a record has changed. */
    public Set<JobKey> touchedJobs() {
        var jobs = new LinkedHashSet<JobKey>();
        changes.forEach(change -> change.job().ifPresent(jobs::add));
        return jobs;
    }

    /** Changes of one record coalesce into its last state, under the first cause. */
    public Optional<Commit> commit() {
        var latest = new LinkedHashMap<Slot, Change<?>>();
        var revisions = new LinkedHashMap<NodeId, Long>();
        for (Change<?> change : changes) {
            latest.merge(new Slot(change.kind(), change.key()), change, Draft::coalesce);
            for (Scope scope : change.scopes()) {
                if (scope instanceof Scope.OfNode(NodeId node)) {
                    revisions.computeIfAbsent(node, before::revision);
                }
            }
        }
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(new Commit(index(), List.copyOf(latest.values()), List.copyOf(outcomes), revisions));
    }

    /** PostgreSQL would refuse the whole commit for one such key, and with it every write that shares the commit. */
    private static void requireStorable(Kind<?> kind, String key) {
        boolean tooLong =
                key.length() > MAX_KEY_BYTES / 3 && key.getBytes(StandardCharsets.UTF_8).length > MAX_KEY_BYTES;
        if (tooLong || key.indexOf('\0') >= 0 || !Texts.isWellFormed(key)) {
            throw Refusal.invalid("the name of a " + kind + " must be well-formed text of at most " + MAX_KEY_BYTES
                    + " bytes, without NUL");
        }
    }

    private static <V> Change<V> coalesce(Change<?> first, Change<V> last) {
        return first.removed() || last.removed() ? last : new Change<>(last.kind(), last.value(), false, first.cause());
    }

    private void apply(Change<?> change) {
        state = state.with(change, index());
        changes.add(change);
    }
}
