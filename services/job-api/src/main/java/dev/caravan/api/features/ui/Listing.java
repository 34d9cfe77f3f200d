package dev.caravan.api.features.ui;

import dev.caravan.ledger.state.Refusal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A listing is one numbered page of a searched list.
 *
 * @param total how many rows all pages hold
 * @param counts how many things match the search, by status, whichever status was asked for
 */
public record Listing<R>(int total, int page, int pageSize, Map<String, Long> counts, List<R> rows) {
    /**
     * @param words in lower case; a thing must hold each
     * @param status empty for any
     * @param page from 1. One past the end means the last, since a list may shrink under its reader
     */
    public record Request(List<String> words, String status, int page, int pageSize) {
        public static final int MAX_PAGE_SIZE = 200;
        private static final int MAX_WORDS = 16;

        public static Request of(String search, String status, long page, long pageSize) {
            List<String> words = Arrays.stream(search.toLowerCase(Locale.ROOT).split("\\s+", -1))
                    .filter(word -> !word.isEmpty())
                    .toList();
            if (words.size() > MAX_WORDS) {
                throw Refusal.invalid("search: at most " + MAX_WORDS + " words");
            }
            return new Request(
                    words, status, Math.clamp(page, 1, Integer.MAX_VALUE), Math.clamp(pageSize, 1, MAX_PAGE_SIZE));
        }

        <T> boolean finds(T thing, Function<T, Stream<String>> texts) {
            if (words.isEmpty()) {
                return true;
            }
            String all = texts.apply(thing).collect(Collectors.joining(" ")).toLowerCase(Locale.ROOT);
            return words.stream().allMatch(all::contains);
        }
    }

    /** How one kind of thing is searched, filtered and sorted. */
    record Criteria<T>(Function<T, Stream<String>> texts, Function<T, String> status, Comparator<T> order) {
        Listing<T> list(Stream<T> things, Request request) {
            List<T> found = things.filter(it -> request.finds(it, texts)).toList();
            List<T> wanted = found.stream()
                    .filter(it -> request.status().isEmpty() || request.status().equals(status.apply(it)))
                    .sorted(order)
                    .toList();
            int size = request.pageSize();
            int page = Math.min(request.page(), Math.max(1, Math.ceilDiv(wanted.size(), size)));
            return new Listing<>(
                    wanted.size(),
                    page,
                    size,
                    tally(found.stream().map(status)),
                    wanted.stream().skip((long) (page - 1) * size).limit(size).toList());
        }
    }

    <V> Listing<V> map(Function<R, V> view) {
        return new Listing<>(
                total, page, pageSize, counts, rows.stream().map(view).toList());
    }

    static Map<String, Long> tally(Stream<String> statuses) {
        return statuses.collect(Collectors.groupingBy(it -> it, TreeMap::new, Collectors.counting()));
    }

    /** A status as the API spells it. */
    static String word(Enum<?> status) {
        return status.name().toLowerCase(Locale.ROOT);
    }
}
