package dev.caravan.api.features.allocations;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.caravan.api.plumbing.http.Page;
import dev.caravan.ledger.state.Table;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.json.Json;
import dev.caravan.model.json.Prewritten;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * This class caches the list of all allocations. Dashboards ask for it again at each change, when nearly all of its
 * rows are as they were, so the rows are kept in order and as JSON. A changed allocation is another object, and so is
 * never given an old row.
 */
@SuppressWarnings("ReferenceEquality")
public final class AllocationList {
    /** This many rows are some 50 MB of JSON. The rows of a longer list are written for each request. */
    private static final int MOST_WRITTEN = 50_000;

    private static final Comparator<Row> OLDEST_FIRST =
            Comparator.<Row>comparingLong(row -> row.createIndex).thenComparing(row -> row.id);

    /** Repeats what is asked of every row, since reaching each allocation would take most of a request's time. */
    private static final class Row {
        final Allocation allocation;
        final String id;
        final String namespace;
        final long createIndex;
        volatile @Nullable Object json;
        boolean isOutdated;

        Row(Allocation allocation) {
            this.allocation = allocation;
            id = allocation.id().value();
            namespace = allocation.namespace();
            createIndex = allocation.createIndex();
        }

        Object written() {
            Object known = json;
            if (known == null) {
                known = Prewritten.raw(Json.bytes(AllocationStub.of(allocation)));
                json = known;
            }
            return known;
        }
    }

    private record Rows(@Nullable Table<Allocation> of, List<Row> byId, List<Row> byAge) {
        static final Rows NONE = new Rows(null, List.of(), List.of());

        /** Walks the table and the rows side by side, since both are in the order of the ids. */
        Rows update(Table<Allocation> table) {
            var all = new ArrayList<Row>(byId.size());
            var fresh = new ArrayList<Row>();
            int next = 0;
            for (Allocation allocation : (Iterable<Allocation>) table.all()::iterator) {
                while (next < byId.size()
                        && byId.get(next).allocation != allocation
                        && byId.get(next).id.compareTo(allocation.id().value()) <= 0) {
                    byId.get(next++).isOutdated = true;
                }
                if (next < byId.size() && byId.get(next).allocation == allocation) {
                    all.add(byId.get(next++));
                } else {
                    all.add(new Row(allocation));
                    fresh.add(all.getLast());
                }
            }
            byId.subList(next, byId.size()).forEach(row -> row.isOutdated = true);
            var ordered = new ArrayList<>(byAge);
            ordered.removeIf(row -> row.isOutdated);
            ordered.addAll(fresh);
            ordered.sort(OLDEST_FIRST);
            return new Rows(table, all, ordered);
        }
    }

    /** The cache has one entry, which is let go once nobody asks. */
    private final Cache<Class<?>, Rows> kept = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(2))
            .scheduler(Scheduler.systemScheduler())
            .executor(Runnable::run)
            .build();

    public Page page(Table<Allocation> table, Predicate<String> namespaces, Page.Request request) {
        List<Row> rows = oldestFirst(table);
        Predicate<Object> filter = row -> request.filter().test(((Row) row).allocation.withoutServiceVariables());
        return Page.oldestFirst(
                rows.stream().filter(row -> namespaces.test(row.namespace)),
                row -> row.createIndex,
                row -> row.id,
                rows.size() <= MOST_WRITTEN ? Row::written : row -> AllocationStub.of(row.allocation),
                new Page.Request(request.size(), request.token(), request.reverse(), filter));
    }

    private synchronized List<Row> oldestFirst(Table<Allocation> table) {
        Rows rows = kept.get(Rows.class, _ -> Rows.NONE);
        if (rows.of() != table) {
            rows = rows.update(table);
            kept.put(Rows.class, rows);
        }
        return rows.byAge();
    }
}
