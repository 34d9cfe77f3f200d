package dev.caravan.hcl.eval;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.diagnostic.Span;
import dev.caravan.hcl.value.MapValue;
import dev.caravan.hcl.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** These are the names under one root, such as {@code var}. One without a value has had its mistake reported. */
public final class DeclaredNames {
    private final String noun;
    private final Set<String> declared = new HashSet<>();
    private final Map<String, Value> values = new HashMap<>();
    private @Nullable Value whole;

    DeclaredNames(String noun) {
        this.noun = noun;
    }

    /** Returns false if the name was declared before. */
    public boolean declare(String name) {
        return declared.add(name);
    }

    public void set(String name, Value value) {
        values.put(name, value);
        whole = null;
    }

    Value get(String name, Span span, WorkBudget budget) {
        Value value = values.get(name);
        if (value != null) {
            return value;
        }
        if (declared.contains(name)) {
            throw new DiagnosticException(List.of());
        }
        throw MemberAccess.unknown(span, "there is no " + noun + " named ", name, declared, budget);
    }

    Value whole(WorkBudget budget) {
        if (whole == null) {
            whole = MapValue.object(values);
            budget.spend(whole.weight());
        }
        return whole;
    }
}
