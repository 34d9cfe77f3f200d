package dev.caravan.model.job;

import java.util.Map;

/** A {@code cni} block holds arguments for CNI plugins. */
public record Cni(Map<String, String> args) {}
