package dev.caravan.template.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** This class tracks the variables in scope within one definition. Each declaration gets a slot of its own. */
final class VariableSlots {
    private record Shadowed(String name, @Nullable Integer slot) {}

    private final Map<String, Integer> visible = new HashMap<>(Map.of("$", 0));
    private final List<Shadowed> declared = new ArrayList<>();
    private int slots = 1;

    int declare(String name) {
        declared.add(new Shadowed(name, visible.put(name, slots)));
        return slots++;
    }

    @Nullable
    Integer slotOf(String name) {
        return visible.get(name);
    }

    Set<String> names() {
        return visible.keySet();
    }

    int slots() {
        return slots;
    }

    int mark() {
        return declared.size();
    }

    void dropTo(int mark) {
        while (declared.size() > mark) {
            Shadowed last = declared.removeLast();
            if (last.slot() == null) {
                visible.remove(last.name());
            } else {
                visible.put(last.name(), last.slot());
            }
        }
    }
}
