package dev.caravan.agent.budget;

import java.util.IdentityHashMap;
import java.util.Objects;

/** This class adds up the sizes of held objects. One that is held several times counts once. It is not thread-safe. */
final class HeldBytes {
    private record Held(long bytes, int holders) {}

    private final IdentityHashMap<Object, Held> objects = new IdentityHashMap<>();
    private long total;

    long total() {
        return total;
    }

    boolean isEmpty() {
        return objects.isEmpty();
    }

    void add(Object object, long bytes) {
        Held known = objects.get(object);
        total += known == null ? bytes : 0;
        objects.put(object, known == null ? new Held(bytes, 1) : new Held(known.bytes(), known.holders() + 1));
    }

    void remove(Object object) {
        Held known = Objects.requireNonNull(objects.remove(object));
        if (known.holders() > 1) {
            objects.put(object, new Held(known.bytes(), known.holders() - 1));
        } else {
            total -= known.bytes();
        }
    }
}
