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

/** The records of one kind, in key order, whole and by scope. Immutable: a change shares nearly all with the original. */
public final class Table<V> {
    /** @param index when a record in it last changed */
    private record Shelf<V>(TreePMap<String, V> rows, long index) {
        static <V> Shelf<V> empty() {
            return new Shelf<>(TreePMap.<String, V>empty(), 0);
        }

        Shelf<V> after(String key, Change<V> change, long at) {
            return new Shelf<>(
                    change.removed() ? rows.minus(key) : rows.plus(key, change.value()), Math.max(index, at));
        }
    }

    private final Shelf<V> all;
    private final PMap<Scope, Shelf<V>> shelves;

    private Table(Shelf<V> all, PMap<Scope, Shelf<V>> shelves) {
        this.all = all;
        this.shelves = shelves;
    }

    static <V> Table<V> empty() {
        return new Table<>(Shelf.empty(), HashTreePMap.empty());
    }

    Table<V> after(Change<V> change, long index) {
        String key = change.key();
        var changed = shelves;
        for (Scope scope : change.scopes()) {
            Shelf<V> shelf = shelf(scope).after(key, change, index);
            changed = shelf.rows().isEmpty() ? changed.minus(scope) : changed.plus(scope, shelf);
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
        return shelf(scope).rows().values().stream();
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
        return shelf(scope).index();
    }

    private Shelf<V> shelf(Scope scope) {
        return scope instanceof Scope.All ? all : Objects.requireNonNullElseGet(shelves.get(scope), Shelf::empty);
    }
}
