package dev.caravan.agent.platform;

import java.time.Duration;
import java.util.List;

/** Machine load says how busy the machine is. Memory is in bytes. */
public record MachineLoad(Duration uptime, long totalMemory, long availableMemory, long freeMemory, List<Core> cores) {
    /** The time that a core has spent in each way since the machine started, in any one unit. */
    public record Core(String name, long user, long system, long idle) {}
}
