package dev.caravan.agent.platform;

import java.util.Map;

/**
 * A machine is the hardware and system of a node, which do not change while the agent runs.
 *
 * @param attributes under Nomad's names
 */
public record Machine(String hostname, int cores, long coreMhz, long memoryBytes, Map<String, String> attributes) {}
