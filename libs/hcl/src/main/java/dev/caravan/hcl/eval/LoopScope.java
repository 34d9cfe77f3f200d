package dev.caravan.hcl.eval;

import dev.caravan.hcl.value.Value;
import org.jspecify.annotations.Nullable;

/** A loop scope holds the names that loops and dynamic blocks have bound, innermost first. */
public final class LoopScope {
    public static final LoopScope EMPTY = new LoopScope("", Value.NULL, null);

    private final String name;
    private final Value value;
    private final @Nullable LoopScope outer;

    private LoopScope(String name, Value value, @Nullable LoopScope outer) {
        this.name = name;
        this.value = value;
        this.outer = outer;
    }

    public LoopScope with(String name, Value value) {
        return new LoopScope(name, value, this);
    }

    @Nullable
    Value find(String wanted) {
        for (LoopScope scope = this; scope != null; scope = scope.outer) {
            if (scope.name.equals(wanted)) {
                return scope.value;
            }
        }
        return null;
    }
}
