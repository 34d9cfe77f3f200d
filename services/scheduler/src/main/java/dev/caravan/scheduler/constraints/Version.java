package dev.caravan.scheduler.constraints;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A version has dotted numbers, and perhaps prerelease words, which make it older than the release itself. */
record Version(List<Long> numbers, List<String> prerelease) implements Comparable<Version> {
    private static final Pattern SYNTAX = Pattern.compile(
            "v?(\\d{1,18}(?:\\.\\d{1,18}){0,9})(?:-([0-9A-Za-z.~-]+)|([A-Za-z][0-9A-Za-z.~-]*))?(?:\\+[0-9A-Za-z.~-]+)?");

    static Optional<Version> parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String words = parts.group(2) != null ? parts.group(2) : parts.group(3);
        return Optional.of(new Version(
                Arrays.stream(parts.group(1).split("\\.", -1))
                        .map(Long::valueOf)
                        .toList(),
                words == null ? List.of() : List.of(words.split("\\.", -1))));
    }

    boolean isPrerelease() {
        return !prerelease.isEmpty();
    }

    boolean sharesNumbers(Version other, int count) {
        return IntStream.range(0, count).allMatch(place -> number(place) == other.number(place));
    }

    private long number(int place) {
        return place < numbers.size() ? numbers.get(place) : 0;
    }

    @Override
    public int compareTo(Version other) {
        for (int place = 0; place < Math.max(numbers.size(), other.numbers.size()); place++) {
            if (number(place) != other.number(place)) {
                return Long.compare(number(place), other.number(place));
            }
        }
        if (!isPrerelease() || !other.isPrerelease()) {
            return Boolean.compare(other.isPrerelease(), isPrerelease());
        }
        return Arrays.compare(
                prerelease.toArray(String[]::new), other.prerelease.toArray(String[]::new), Version::compareWords);
    }

    /** Numbers compare as numbers, and come before other words. */
    private static int compareWords(String one, String other) {
        boolean oneIsNumber = one.matches("\\d{1,18}");
        boolean otherIsNumber = other.matches("\\d{1,18}");
        if (oneIsNumber && otherIsNumber) {
            return Long.compare(Long.parseLong(one), Long.parseLong(other));
        }
        return oneIsNumber == otherIsNumber ? one.compareTo(other) : Boolean.compare(otherIsNumber, oneIsNumber);
    }
}
