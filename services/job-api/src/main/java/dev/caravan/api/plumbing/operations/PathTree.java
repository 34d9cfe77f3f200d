package dev.caravan.api.plumbing.operations;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A path tree finds values by path, where {@code *} is one segment and {@code **} the rest. From the left, a literal wins. */
final class PathTree<V> {
    record Found<V>(V value, String name) {}

    private final Map<String, PathTree<V>> children = new HashMap<>();
    private @Nullable V value;

    void add(String pattern, V added) {
        PathTree<V> at = this;
        for (String segment : pattern.split("/", -1)) {
            at = at.children.computeIfAbsent(segment, _ -> new PathTree<>());
        }
        if (at.value != null) {
            throw new IllegalArgumentException(added + " has the same path as " + at.value);
        }
        at.value = added;
    }

    /** A semicolon starts parameters that JAX-RS would cut off, and so see another path than this does. */
    Optional<Found<V>> find(String path) {
        try {
            return path.indexOf(';') >= 0 ? Optional.empty() : find(Arrays.asList(path.split("/", -1)), "");
        } catch (IllegalArgumentException badEscape) {
            return Optional.empty();
        }
    }

    private Optional<Found<V>> find(List<String> rest, String name) {
        if (rest.isEmpty()) {
            return value == null ? Optional.empty() : Optional.of(new Found<>(value, decoded(name)));
        }
        String next = rest.getFirst();
        List<String> after = rest.subList(1, rest.size());
        Optional<Found<V>> literal = next.startsWith("*") ? Optional.empty() : below(next, after, name);
        if (literal.isPresent() || rest.contains("")) {
            return literal;
        }
        return below("*", after, name.isEmpty() ? next : name)
                .or(() -> below("**", List.of(), name.isEmpty() ? String.join("/", rest) : name));
    }

    private Optional<Found<V>> below(String segment, List<String> rest, String name) {
        PathTree<V> child = children.get(segment);
        return child == null ? Optional.empty() : child.find(rest, name);
    }

    private static String decoded(String escaped) {
        return URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
