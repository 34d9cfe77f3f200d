package dev.caravan.model.net;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Port ranges are a set of ports, written like {@code 0-1024,8500-8600,9000}. */
public record PortRanges(List<Range> ranges) {
    public static final PortRanges NONE = new PortRanges(List.of());

    /** Both ends are included. */
    public record Range(int first, int last) {
        @Override
        public String toString() {
            return first == last ? Integer.toString(first) : first + "-" + last;
        }
    }

    /** Throws {@link IllegalArgumentException}, naming the part that is no port or range. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static PortRanges parse(String text) {
        return new PortRanges(Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .map(PortRanges::range)
                .toList());
    }

    private static Range range(String part) {
        if (part.matches("\\d{1,5}(\\s*-\\s*\\d{1,5})?")) {
            String[] ends = part.split("-", -1);
            var range = new Range(Integer.parseInt(ends[0].strip()), Integer.parseInt(ends[ends.length - 1].strip()));
            if (range.first() <= range.last() && range.last() <= 65_535) {
                return range;
            }
        }
        throw new IllegalArgumentException("\"" + part + "\" is not a port or a rising range within 0-65535");
    }

    public Optional<Range> containing(int port) {
        return ranges.stream()
                .filter(r -> r.first() <= port && port <= r.last())
                .findFirst();
    }

    @JsonValue
    @Override
    public String toString() {
        return ranges.stream().map(Range::toString).collect(Collectors.joining(","));
    }
}
