package dev.caravan.ledger.state;

import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Scope;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * A table holds the records of one kind, in key order, whole and by scope. Immutable: a change shares nearly all with
 * the original.
 */
public final class Table<V> {
    /** @param index when a record in it last changed */
    private record Rows<V>(TreePMap<String, V> rows, long index) {
        static <V> Rows<V> empty() {
            return new Rows<>(TreePMap.<String, V>empty(), 0);
        }

        Rows<V> after(String key, Change<V> change, long at) {
            return new Rows<>(change.removed() ? rows.minus(key) : rows.plus(key, change.value()), Math.max(index, at));
        }
    }

    private final Rows<V> all;
    private final PMap<Scope, Rows<V>> byScope;

    private Table(Rows<V> all, PMap<Scope, Rows<V>> byScope) {
        this.all = all;
        this.byScope = byScope;
    }

    static <V> Table<V> empty() {
        return new Table<>(Rows.empty(), HashTreePMap.empty());
    }

    Table<V> after(Change<V> change, long index) {
        String key = change.key();
        var changed = byScope;
        for (Scope scope : change.scopes()) {
            Rows<V> scoped = rowsIn(scope).after(key, change, index);
            changed = scoped.rows().isEmpty() ? changed.minus(scope) : changed.plus(scope, scoped);
        }
        return new Table<>(all.after(key, change, index), changed);
    }

    public Optional<V> get(String key) {
        return Optional.ofNullable(all.rows().get(key));
    }

    public Stream<V> all() {
        return all.rows().values().stream();
    }

    public Stream<V> in(Scope scope) {
        return rowsIn(scope).rows().values().stream();
    }

    public Stream<V> ofJob(JobKey job) {
        return in(new Scope.OfJob(job));
    }

    /** The records whose keys start with {@code prefix}. */
    public Stream<V> startingWith(String prefix) {
        if (prefix.isEmpty()) {
            return all();
        }
        return all.rows().tailMap(prefix, true).entrySet().stream()
                .takeWhile(row -> row.getKey().startsWith(prefix))
                .map(Map.Entry::getValue);
    }

    /** When a record in the scope last changed, or 0 if it holds none. */
    public long index(Scope scope) {
        return rowsIn(scope).index();
    }

    private Rows<V> rowsIn(Scope scope) {
        return scope instanceof Scope.All ? all : Objects.requireNonNullElseGet(byScope.get(scope), Rows::empty);
    }
}
