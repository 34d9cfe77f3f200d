package dev.caravan.agent.linux;

import java.util.ArrayList;
import java.util.List;

/** Id ranges are user or group ids, written as in {@code 0,10-15}. */
public record IdRanges(List<Range> ranges) {

    public record Range(long first, long last) {}

    /** Throws {@link IllegalArgumentException}, naming the part at fault. */
    public static IdRanges parse(String text) {
        var ranges = new ArrayList<Range>();
        for (String part : text.isBlank() ? new String[0] : text.split(",", -1)) {
            String[] ends = part.strip().split("-", -1);
            if (!part.strip().matches("\\d{1,10}(-\\d{1,10})?")
                    || Long.parseLong(ends[0]) > Long.parseLong(ends[ends.length - 1])) {
                throw new IllegalArgumentException("\"" + part + "\" is not an id or a range such as 10-15");
            }
            ranges.add(new Range(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1])));
        }
        return new IdRanges(List.copyOf(ranges));
    }

    boolean contains(long id) {
        return ranges.stream().anyMatch(range -> range.first() <= id && id <= range.last());
    }
}
