package dev.caravan.agent.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.agent.platform.MachineLoad;
import dev.caravan.agent.platform.Platform;
import dev.caravan.model.json.Nanos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** Host stats are the answer to {@code /v1/client/stats}, in Nomad's shape. */
public record HostStats(
        MemoryUse memory,
        List<CoreUse> cpu,
        @JsonProperty("CPUTicksConsumed") double mhzUsed,
        List<DiskUse> diskStats,
        DiskUse allocDirStats,
        long uptime,
        long timestamp) {
    public record MemoryUse(long total, long available, long used, long free) {}

    /** A core's use is in percent. */
    public record CoreUse(
            String cpu,
            double user,
            double system,
            double idle,
            double total,
            double totalPercent,
            double totalTicks) {}

    public record DiskUse(String device, String mountpoint, long size, long used, long available, double usedPercent) {}

    /** Use is measured when it is asked for, over this time, so an agent that nobody watches does no work. */
    static final Duration WINDOW = Duration.ofMillis(200);

    public static HostStats sample(Platform platform, Path dataFolder) throws IOException, InterruptedException {
        MachineLoad before = platform.load();
        Thread.sleep(WINDOW);
        MachineLoad now = platform.load();
        long coreMhz = platform.machine().coreMhz();
        List<CoreUse> cores = IntStream.range(
                        0, Math.min(before.cores().size(), now.cores().size()))
                .mapToObj(i -> between(before.cores().get(i), now.cores().get(i), coreMhz))
                .toList();
        var store = Files.getFileStore(dataFolder);
        long size = store.getTotalSpace();
        long used = size - store.getUnallocatedSpace();
        var disk = new DiskUse(
                store.name(),
                dataFolder.toString(),
                size,
                used,
                store.getUsableSpace(),
                100.0 * used / Math.max(1, size));
        return new HostStats(
                new MemoryUse(
                        now.totalMemory(),
                        now.availableMemory(),
                        now.totalMemory() - now.availableMemory(),
                        now.freeMemory()),
                cores,
                cores.stream().mapToDouble(CoreUse::totalTicks).sum(),
                List.of(disk),
                disk,
                now.uptime().toSeconds(),
                Nanos.of(Instant.now()));
    }

    private static CoreUse between(MachineLoad.Core before, MachineLoad.Core now, long coreMhz) {
        long user = now.user() - before.user();
        long system = now.system() - before.system();
        double percent = 100.0 / Math.max(1, user + system + now.idle() - before.idle());
        double busy = (user + system) * percent;
        return new CoreUse(now.name(), user * percent, system * percent, 100 - busy, busy, busy, busy * coreMhz / 100);
    }
}
