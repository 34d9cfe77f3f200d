package dev.caravan.scheduler.constraints;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version range is a list of bounds such as {@code >= 1.9, < 2.0}, all of which a version must meet. */
final class VersionRange {
    private static final Pattern BOUND = Pattern.compile("(~>|[<>!]=|[<>=]|)\\s*(\\S+)");

    private VersionRange() {}

    /** Under the {@code version} operator, a prerelease is ordered only against prereleases of the same numbers. */
    static Predicate<String> lenient(String range) {
        return parse(range, false);
    }

    /** Under the {@code semver} operator, a prerelease simply comes before its release. */
    static Predicate<String> semantic(String range) {
        return parse(range, true);
    }

    private static Predicate<String> parse(String range, boolean semantic) {
        List<Predicate<Version>> bounds = Arrays.stream(range.split(",", -1))
                .map(bound -> bound(bound.strip(), semantic))
                .toList();
        return text -> Version.parse(text)
                .filter(version -> bounds.stream().allMatch(bound -> bound.test(version)))
                .isPresent();
    }

    private static Predicate<Version> bound(String text, boolean semantic) {
        Matcher parts = BOUND.matcher(text);
        Version limit = parts.matches() ? Version.parse(parts.group(2)).orElse(null) : null;
        if (limit == null) {
            return _ -> false;
        }
        Predicate<Version> ordered = version ->
                semantic || !version.isPrerelease() || (limit.isPrerelease() && version.sharesNumbers(limit, 3));
        return switch (parts.group(1)) {
            case "!=" -> version -> version.compareTo(limit) != 0;
            case "<" -> ordered.and(version -> version.compareTo(limit) < 0);
            case "<=" -> ordered.and(version -> version.compareTo(limit) <= 0);
            case ">" -> ordered.and(version -> version.compareTo(limit) > 0);
            case ">=" -> ordered.and(version -> version.compareTo(limit) >= 0);
            // Only the last number written may grow: ~> 1.2.3 allows 1.2.9 and not 1.3.0.
            case "~>" ->
                ordered.and(version -> version.compareTo(limit) >= 0
                        && version.sharesNumbers(limit, limit.numbers().size() - 1));
            default -> version -> version.compareTo(limit) == 0;
        };
    }
}
