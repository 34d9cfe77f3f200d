package dev.caravan.api.plumbing.http;

import dev.caravan.ledger.state.Refusal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A page is a part of a list.
 *
 * @param nextToken where the next page starts, fit for a header; empty on the last page
 */
public record Page(List<?> items, String nextToken) {
    /** @param size is 0 for no limit */
    public record Request(int size, String token, boolean reverse, Predicate<Object> filter) {}

    /** An item's place in its list: by age, then by key. */
    private record Placed<T>(long age, String key, @Nullable T item) implements Comparable<Placed<?>> {
        static Placed<Object> at(String token, boolean byAge) {
            if (!byAge) {
                return new Placed<>(0, decoded(token), null);
            }
            String[] parts = decoded(token).split("\\.", 2);
            if (parts.length < 2 || !parts[0].matches("\\d{1,18}")) {
                throw notOurs();
            }
            return new Placed<>(Long.parseLong(parts[0]), parts[1], null);
        }

        String token() {
            return URLEncoder.encode(age == 0 ? key : age + "." + key, StandardCharsets.UTF_8);
        }

        @Override
        public int compareTo(Placed<?> other) {
            return age != other.age ? Long.compare(age, other.age) : key.compareTo(other.key);
        }
    }

    /** @param key unique, and rising in the list's order */
    public static <T> Page of(Stream<T> items, Function<T, String> key, Function<T, ?> view, Request request) {
        return cut(items.map(it -> new Placed<>(0, key.apply(it), it)), false, view, request);
    }

    public static <T> Page oldestFirst(
            Stream<T> items,
            ToLongFunction<T> createIndex,
            Function<T, String> key,
            Function<T, ?> view,
            Request request) {
        return cut(items.map(it -> new Placed<>(createIndex.applyAsLong(it), key.apply(it), it)), true, view, request);
    }

    private static <T> Page cut(Stream<Placed<T>> items, boolean byAge, Function<T, ?> view, Request request) {
        Comparator<Placed<?>> order = request.reverse() ? Comparator.reverseOrder() : Comparator.naturalOrder();
        Placed<?> start = request.token().isEmpty() ? null : Placed.at(request.token(), byAge);
        var rest = new ArrayList<Placed<T>>();
        items.forEach(placed -> {
            if ((start == null || order.compare(placed, start) >= 0)
                    && request.filter().test(Objects.requireNonNull(placed.item()))) {
                rest.add(placed);
            }
        });
        rest.sort(order);
        int size = request.size() == 0 ? rest.size() : Math.min(request.size(), rest.size());
        return new Page(
                rest.stream()
                        .limit(size)
                        .map(it -> view.apply(Objects.requireNonNull(it.item())))
                        .toList(),
                size == rest.size() ? "" : rest.get(size).token());
    }

    private static Refusal notOurs() {
        return Refusal.invalid("next_token: not one that this API gave");
    }

    private static String decoded(String token) {
        try {
            return URLDecoder.decode(token, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw notOurs();
        }
    }
}
