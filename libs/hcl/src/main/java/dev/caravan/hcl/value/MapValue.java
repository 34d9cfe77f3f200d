package dev.caravan.hcl.value;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map value is an object, or a map (whose values have one type). */
public final class MapValue implements Value {
    public enum Kind {
        OBJECT,
        MAP
    }

    private final Kind kind;
    private final SortedMap<String, Value> entries;
    private final long weight;
    private final int depth;

    private MapValue(Kind kind, Map<String, ? extends Value> entries) {
        long total = 4L * ValueWeights.SLOT;
        int deepest = 0;
        for (var entry : entries.entrySet()) {
            total += ValueWeights.SLOT
                    + ValueWeights.ofText(entry.getKey().length())
                    + entry.getValue().weight();
            deepest = Math.max(deepest, entry.getValue().depth());
        }
        ValueWeights.check(total, deepest + 1);
        var sorted = new TreeMap<String, Value>();
        sorted.putAll(entries);
        this.kind = kind;
        this.entries = Collections.unmodifiableSortedMap(sorted);
        this.weight = total;
        this.depth = deepest + 1;
    }

    public static MapValue of(Kind kind, Map<String, ? extends Value> entries) {
        return new MapValue(kind, entries);
    }

    public static MapValue object(Map<String, ? extends Value> entries) {
        return new MapValue(Kind.OBJECT, entries);
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public SortedMap<String, Value> asMap() {
        return entries;
    }

    @Override
    public long weight() {
        return weight;
    }

    @Override
    public int depth() {
        return depth;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MapValue obj && kind == obj.kind && entries.equals(obj.entries);
    }

    @Override
    public int hashCode() {
        return entries.hashCode();
    }

    @Override
    public String toString() {
        return kind + entries.toString();
    }
}
