package dev.caravan.model.job;

import java.util.List;

/** A {@code dns} block says what a task's resolv.conf holds. */
public record Dns(List<String> servers, List<String> searches, List<String> options) {}
