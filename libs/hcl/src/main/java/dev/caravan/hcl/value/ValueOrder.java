package dev.caravan.hcl.value;

import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;

/** This is a total order of values. Sets use it in place of hashes, which a file could make collide. */
public final class ValueOrder {
    public static final Comparator<Value> VALUES = ValueOrder::compare;

    private ValueOrder() {}

    private static int compare(Value a, Value b) {
        if (rank(a) != rank(b)) {
            return rank(a) - rank(b);
        }
        return switch (a) {
            case Value.Null _ -> 0;
            case Value.Bool _ -> Boolean.compare(a.asBool(), b.asBool());
            case Value.Num _ -> a.asNumber().compareTo(b.asNumber());
            case Value.Str _ -> a.asString().compareTo(b.asString());
            case ListValue _ -> inTurn(a.asList(), b.asList(), VALUES);
            case MapValue _ -> {
                int byKeys = inTurn(a.asMap().keySet(), b.asMap().keySet(), Comparator.<String>naturalOrder());
                yield byKeys != 0
                        ? byKeys
                        : inTurn(a.asMap().values(), b.asMap().values(), VALUES);
            }
        };
    }

    private static <T> int inTurn(Collection<T> a, Collection<T> b, Comparator<T> order) {
        Iterator<T> left = a.iterator();
        Iterator<T> right = b.iterator();
        while (left.hasNext() && right.hasNext()) {
            int result = order.compare(left.next(), right.next());
            if (result != 0) {
                return result;
            }
        }
        return a.size() - b.size();
    }

    private static int rank(Value value) {
        return switch (value) {
            case Value.Bool _ -> 0;
            case Value.Num _ -> 1;
            case Value.Str _ -> 2;
            case ListValue _ -> 3;
            case MapValue _ -> 4;
            case Value.Null _ -> 5;
        };
    }
}
