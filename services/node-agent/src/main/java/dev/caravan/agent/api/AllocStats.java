package dev.caravan.agent.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.RunUsage;
import dev.caravan.model.json.Nanos;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Allocation stats are the answer to {@code /v1/client/allocation/:id/stats}, in Nomad's shape. */
public record AllocStats(ResourceUse resourceUsage, Map<String, OfTask> tasks, long timestamp) {
    public record OfTask(ResourceUse resourceUsage, long timestamp) {}

    public record ResourceUse(
            MemoryUse memoryStats, @JsonProperty("CpuStats") CpuUse cpuStats) {}

    public record MemoryUse(@JsonProperty("RSS") long resident, List<String> measured) {}

    /** CPU use is in percent of one core, but for {@code totalTicks}, which is in MHz. */
    public record CpuUse(
            double systemMode, double userMode, double percent, double totalTicks, List<String> measured) {}

    public static AllocStats sample(Map<String, Run> runs, long coreMhz) throws InterruptedException {
        long start = System.nanoTime();
        Map<String, RunUsage> before = usage(runs);
        Thread.sleep(HostStats.WINDOW);
        double percent = 100.0 / (System.nanoTime() - start);
        long now = Nanos.of(Instant.now());
        var tasks = new TreeMap<String, OfTask>();
        RunUsage total = RunUsage.NONE;
        for (var each : usage(runs).entrySet()) {
            RunUsage spent = each.getValue().since(before.getOrDefault(each.getKey(), each.getValue()));
            tasks.put(each.getKey(), new OfTask(use(spent, percent, coreMhz), now));
            total = total.plus(spent);
        }
        return new AllocStats(use(total, percent, coreMhz), tasks, now);
    }

    private static ResourceUse use(RunUsage spent, double percentPerNano, long coreMhz) {
        double user = Math.max(0, spent.userTime().toNanos()) * percentPerNano;
        double system = Math.max(0, spent.systemTime().toNanos()) * percentPerNano;
        return new ResourceUse(
                new MemoryUse(spent.residentBytes(), List.of("RSS")),
                new CpuUse(
                        system,
                        user,
                        user + system,
                        (user + system) * coreMhz / 100,
                        List.of("System Mode", "User Mode", "Percent")));
    }

    private static Map<String, RunUsage> usage(Map<String, Run> runs) {
        var usage = new TreeMap<String, RunUsage>();
        for (var each : runs.entrySet()) {
            try {
                usage.put(each.getKey(), each.getValue().usage());
            } catch (IOException exitedMeanwhile) {
                // A task that has exited uses nothing.
            }
        }
        return usage;
    }
}
