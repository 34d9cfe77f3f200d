package dev.caravan.template.value;

import java.util.NavigableMap;
import java.util.TreeMap;

/** A Go map has string keys, and keeps them sorted. Templates can change one, so none outlives its rendering. */
public final class GoMap implements GoValue {
    private final NavigableMap<String, GoValue> entries = new TreeMap<>();
    private final String type;
    private final GoValue zero;

    public GoMap() {
        this("map[string]interface {}", Nothing.NIL);
    }

    /** @param zero what a missing key gives */
    public GoMap(String type, GoValue zero) {
        this.type = type;
        this.zero = zero;
    }

    public static GoMap ofStrings() {
        return new GoMap("map[string]string", GoValue.of(""));
    }

    public NavigableMap<String, GoValue> entries() {
        return entries;
    }

    public GoValue get(String key) {
        return entries.getOrDefault(key, zero);
    }

    public GoValue zero() {
        return zero;
    }

    public GoMap put(String key, GoValue value) {
        entries.put(key, value == Nothing.MISSING ? Nothing.NIL : value);
        return this;
    }

    @Override
    public String type() {
        return type;
    }
}
