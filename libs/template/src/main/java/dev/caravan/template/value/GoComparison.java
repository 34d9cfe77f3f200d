package dev.caravan.template.value;

import dev.caravan.template.value.GoValue.Bool;
import dev.caravan.template.value.GoValue.Int;
import dev.caravan.template.value.GoValue.Nothing;
import dev.caravan.template.value.GoValue.Real;
import dev.caravan.template.value.GoValue.Seq;
import dev.caravan.template.value.GoValue.Str;
import dev.caravan.template.value.GoValue.Struct;
import dev.caravan.template.value.GoValue.Time;
import java.util.List;
import java.util.Map;

/** This class compares by Go's rules: integers of any size compare with each other, but not with floats or strings. */
public final class GoComparison {
    private GoComparison() {}

    public static boolean equal(GoValue left, GoValue right, RenderBudget budget) {
        GoValue a = plain(left);
        GoValue b = plain(right);
        if (a instanceof Nothing || b instanceof Nothing) {
            return a instanceof Nothing && b instanceof Nothing;
        }
        if (a.getClass() != b.getClass()) {
            throw incompatible(a, b);
        }
        if (a instanceof Seq || a instanceof GoMap) {
            throw new GoValueException("values of type " + a.type() + " cannot be compared");
        }
        return same(a, b, budget);
    }

    public static boolean less(GoValue left, GoValue right, RenderBudget budget) {
        GoValue a = plain(left);
        GoValue b = plain(right);
        if (a.getClass() != b.getClass()) {
            throw incompatible(a, b);
        }
        if (a instanceof Str x && b instanceof Str y) {
            budget.bytes(Math.min(x.bytes().length(), y.bytes().length()));
            return x.bytes().compareTo(y.bytes()) < 0;
        }
        return switch (a) {
            case Int x -> x.value() < ((Int) b).value();
            case Real x -> x.value() < ((Real) b).value();
            default -> throw new GoValueException("values of type " + a.type() + " have no order");
        };
    }

    /** Returns whether two values are equal throughout. Unlike {@link #equal}, it takes any two values. */
    public static boolean same(GoValue a, GoValue b, RenderBudget budget) {
        return same(plain(a), plain(b), budget, 0);
    }

    public static boolean contains(List<GoValue> items, GoValue wanted, RenderBudget budget) {
        return items.stream().anyMatch(item -> same(item, wanted, budget));
    }

    /** An item of a variable stands for its value. */
    public static GoValue plain(GoValue value) {
        return value instanceof Struct struct && struct.text() != null ? new Str(struct.text()) : value;
    }

    private static boolean same(GoValue a, GoValue b, RenderBudget budget, int depth) {
        if (a instanceof Seq || a instanceof GoMap || a instanceof Struct) {
            budget.visit(depth);
        }
        budget.steps(1);
        return switch (a) {
            case Nothing _ -> b instanceof Nothing;
            case Bool _, Time _ -> a.equals(b);
            case Int x -> b instanceof Int y && x.value() == y.value();
            case Real x -> b instanceof Real y && x.value() == y.value();
            case Str x -> {
                budget.bytes(x.bytes().length() / 8);
                yield a.equals(b);
            }
            case Seq x -> b instanceof Seq y && sameItems(x.items(), y.items(), budget, depth);
            case GoMap x -> b instanceof GoMap y && sameEntries(x.entries(), y.entries(), budget, depth);
            case Struct x -> b instanceof Struct y && sameEntries(x.fields(), y.fields(), budget, depth);
        };
    }

    private static boolean sameItems(List<GoValue> a, List<GoValue> b, RenderBudget budget, int depth) {
        boolean same = a.size() == b.size();
        for (int i = 0; same && i < a.size(); i++) {
            same = same(a.get(i), b.get(i), budget, depth + 1);
        }
        return same;
    }

    private static boolean sameEntries(Map<String, GoValue> a, Map<String, GoValue> b, RenderBudget budget, int depth) {
        return a.size() == b.size()
                && a.entrySet().stream().allMatch(entry -> {
                    budget.bytes(entry.getKey().length());
                    GoValue other = b.get(entry.getKey());
                    return other != null && same(entry.getValue(), other, budget, depth + 1);
                });
    }

    private static GoValueException incompatible(GoValue a, GoValue b) {
        return new GoValueException("incompatible types for comparison: " + a.type() + " and " + b.type());
    }
}
