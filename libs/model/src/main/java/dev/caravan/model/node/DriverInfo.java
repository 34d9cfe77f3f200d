package dev.caravan.model.node;

import java.util.Map;

/** Driver info says whether a node can run a driver's tasks, and if not, why. */
public record DriverInfo(boolean detected, boolean healthy, String healthDescription, Map<String, String> attributes) {}
