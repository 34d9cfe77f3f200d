package dev.caravan.hcl.value;

import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A list value is a tuple, a list (whose items have one type) or a set (a sorted list without repeats). */
public final class ListValue implements Value {
    public enum Kind {
        TUPLE,
        LIST,
        SET
    }

    private final Kind kind;
    private final List<Value> items;
    private final long weight;
    private final int depth;

    private ListValue(Kind kind, Collection<? extends Value> items) {
        long total = ValueWeights.SLOT;
        int deepest = 0;
        for (Value item : items) {
            total += item.weight();
            deepest = Math.max(deepest, item.depth());
        }
        ValueWeights.check(total, deepest + 1);
        this.kind = kind;
        this.items = List.copyOf(items);
        this.weight = total;
        this.depth = deepest + 1;
    }

    public static ListValue of(Kind kind, Collection<? extends Value> items) {
        if (kind != Kind.SET) {
            return new ListValue(kind, items);
        }
        var sorted = new TreeSet<Value>(ValueOrder.VALUES);
        sorted.addAll(items);
        return new ListValue(kind, sorted);
    }

    public static ListValue tuple(Collection<? extends Value> items) {
        return new ListValue(Kind.TUPLE, items);
    }

    public static ListValue list(Collection<? extends Value> items) {
        return new ListValue(Kind.LIST, items);
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public List<Value> asList() {
        return items;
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
        return other instanceof ListValue seq && kind == seq.kind && items.equals(seq.items);
    }

    @Override
    public int hashCode() {
        return items.hashCode();
    }

    @Override
    public String toString() {
        return kind + items.toString();
    }
}
