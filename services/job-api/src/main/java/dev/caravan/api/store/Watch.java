package dev.caravan.api.store;

import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Scope;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * A watch says what a read depends on: the keys whose change wakes it, and its {@code X-Nomad-Index}.
 *
 * @param index 0 where nothing is there
 */
public record Watch(Set<Key> keys, ToLongFunction<State> index) {
    public sealed interface Key {}

    record InScope(Kind<?> kind, Scope scope) implements Key {}

    record Single(Kind<?> kind, String key) implements Key {}

    record AnyCommit() implements Key {}

    public static final Watch ANY_COMMIT = new Watch(Set.of(new AnyCommit()), State::index);

    public static Watch all(Kind<?>... kinds) {
        return in(Scope.ALL, kinds);
    }

    public static Watch ofJob(JobKey job, Kind<?>... kinds) {
        return in(new Scope.OfJob(job), kinds);
    }

    public static Watch in(Scope scope, Kind<?>... kinds) {
        Set<Key> keys =
                Arrays.stream(kinds).map(kind -> new InScope(kind, scope)).collect(Collectors.toSet());
        return new Watch(keys, state -> {
            // An empty scope may have been emptied, which only its whole table remembers.
            long index = latest(state, scope, kinds);
            return index > 0 ? index : latest(state, Scope.ALL, kinds);
        });
    }

    public static <V> Watch one(Kind<V> kind, String key, ToLongFunction<V> modifyIndex) {
        return new Watch(
                Set.of(new Single(kind, key)),
                state -> state.table(kind)
                        .get(key)
                        .map(modifyIndex::applyAsLong)
                        .orElseGet(() -> state.table(kind).index(Scope.ALL)));
    }

    /** The result is never 0, which a client would send back as "do not block". */
    public long indexIn(State state) {
        return Math.max(1, index.applyAsLong(state));
    }

    static Set<Key> touchedBy(Commit commit) {
        var keys = new HashSet<>(ANY_COMMIT.keys());
        for (Change<?> change : commit.changes()) {
            keys.add(new Single(change.kind(), change.key()));
            keys.add(new InScope(change.kind(), Scope.ALL));
            change.scopes().forEach(scope -> keys.add(new InScope(change.kind(), scope)));
        }
        return keys;
    }

    private static long latest(State state, Scope scope, Kind<?>[] kinds) {
        return Arrays.stream(kinds)
                .mapToLong(kind -> state.table(kind).index(scope))
                .max()
                .orElse(0);
    }
}
