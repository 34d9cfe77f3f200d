package dev.caravan.model.namespace;

import java.util.Map;

/** A namespace keeps jobs of one name apart. */
public record Namespace(String name, String description, Map<String, String> meta, long createIndex, long modifyIndex) {
    public static final String DEFAULT = "default";
}
