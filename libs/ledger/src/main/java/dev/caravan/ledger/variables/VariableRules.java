package dev.caravan.ledger.variables;

import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.model.id.Ids;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.keys.Sealed;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * These rules write, lock and delete variables. Their items arrive encrypted, so no commit ever holds them in the
 * clear.
 */
public final class VariableRules {
    public sealed interface Outcome {}

    public record Written(Variable variable) implements Outcome {}

    public record Deleted() implements Outcome {}

    /** Check-and-set failed: the variable is as given, or absent. */
    public record Moved(Optional<Variable> current) implements Outcome {}

    /** Somebody else holds the variable's lock. */
    public record Locked() implements Outcome {}

    /**
     * What must hold for a change to be made.
     *
     * @param index the variable's {@code ModifyIndex}, where 0 stands for an absent one
     * @param lockId empty unless the caller claims to hold the lock
     */
    public record Condition(OptionalLong index, String lockId) {}

    private VariableRules() {}

    public static Outcome put(Draft draft, VariableKey key, Sealed items, Condition condition) {
        Optional<Variable> known = find(draft, key);
        return obstacle(draft, known, condition)
                .orElseGet(() -> write(draft, key, items, heldLock(draft, known).orElse(null)));
    }

    public static Outcome delete(Draft draft, VariableKey key, Condition condition) {
        Optional<Variable> known = find(draft, key);
        return obstacle(draft, known, condition).orElseGet(() -> {
            known.ifPresent(it -> draft.remove(Kind.VARIABLE, it, Cause.INTERNAL));
            return new Deleted();
        });
    }

    /** @param replace whether {@code items} take the place of those that the variable has already */
    public static Outcome acquire(
            Draft draft, VariableKey key, Sealed items, boolean replace, Duration ttl, Duration delay) {
        Optional<Variable> known = find(draft, key);
        if (heldLock(draft, known).isPresent()) {
            return new Locked();
        }
        var lock = new VariableLock(Ids.uuid(draft.random()), ttl, delay, draft.now());
        return write(draft, key, replace ? items : known.map(Variable::items).orElse(items), lock);
    }

    /** It leaves {@code ModifyIndex} alone, so that it wakes no template. */
    public static Outcome renew(Draft draft, VariableKey key, String lockId) {
        Variable variable = find(draft, key).orElseThrow(() -> Refusal.notFound("variable"));
        VariableLock lock = variable.lock();
        if (lock == null || !lock.isRenewableAt(draft.now())) {
            throw new Refusal(Refusal.Reason.CONFLICT, "the variable holds no lock, or its lock has lapsed");
        }
        if (!lock.id().equals(lockId)) {
            return new Locked();
        }
        Variable renewed = variable.withLock(lock.renewed(draft.now()));
        draft.put(Kind.VARIABLE, renewed, Cause.INTERNAL);
        return new Written(renewed);
    }

    public static Outcome release(Draft draft, VariableKey key, String lockId) {
        Variable variable = find(draft, key).orElseThrow(() -> Refusal.notFound("variable"));
        VariableLock lock = variable.lock();
        return lock != null && lock.id().equals(lockId) ? write(draft, key, variable.items(), null) : new Locked();
    }

    /** Stores the same items under another key, unless they were written meanwhile. No reader can tell. */
    public static void reseal(Draft draft, Variable before, Sealed items) {
        find(draft, before.key())
                .filter(it -> it.items().equals(before.items()))
                .ifPresent(it -> draft.put(Kind.VARIABLE, it.withItems(items), Cause.INTERNAL));
    }

    private static Optional<Outcome> obstacle(Draft draft, Optional<Variable> known, Condition condition) {
        // Also refuses a holder whose lock has lapsed, which would otherwise write as if it still led.
        if (!heldLock(draft, known).map(VariableLock::id).orElse("").equals(condition.lockId())) {
            return Optional.of(new Locked());
        }
        long index = known.map(Variable::modifyIndex).orElse(0L);
        return condition.index().orElse(index) == index ? Optional.empty() : Optional.of(new Moved(known));
    }

    private static Outcome write(Draft draft, VariableKey key, Sealed items, @Nullable VariableLock lock) {
        if (draft.state().namespace(key.namespace()).isEmpty()) {
            throw Refusal.invalid("namespace \"" + key.namespace() + "\" does not exist");
        }
        Optional<Variable> known = find(draft, key);
        long now = Nanos.of(draft.now());
        var variable = new Variable(
                key.namespace(),
                key.path(),
                items,
                lock,
                known.map(Variable::createIndex).orElse(draft.index()),
                draft.index(),
                known.map(Variable::createTime).orElse(now),
                now);
        draft.put(Kind.VARIABLE, variable, Cause.INTERNAL);
        return new Written(variable);
    }

    private static Optional<VariableLock> heldLock(Draft draft, Optional<Variable> variable) {
        return variable.map(Variable::lock).filter(lock -> lock.excludesAt(draft.now()));
    }

    private static Optional<Variable> find(Draft draft, VariableKey key) {
        return draft.state()
                .table(Kind.VARIABLE)
                .get(key.toString())
                .filter(it -> it.key().equals(key));
    }
}
