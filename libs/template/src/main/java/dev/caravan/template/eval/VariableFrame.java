package dev.caravan.template.eval;

import dev.caravan.template.value.GoValue;
import java.util.Arrays;
import java.util.List;

/** A frame holds the variables of one call of a template. */
final class VariableFrame {
    private final GoValue[] slots;

    VariableFrame(int size, GoValue dot) {
        slots = new GoValue[size];
        Arrays.fill(slots, GoValue.Nothing.MISSING);
        slots[0] = dot;
    }

    GoValue get(int slot) {
        return slots[slot];
    }

    void set(int slot, GoValue value) {
        slots[slot] = value;
    }

    void setAll(List<Integer> targets, GoValue value) {
        for (int slot : targets) {
            slots[slot] = value;
        }
    }
}
