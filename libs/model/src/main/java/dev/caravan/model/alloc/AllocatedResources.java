package dev.caravan.model.alloc;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.job.Lifecycle;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Allocated resources are what the scheduler set aside for an allocation.
 *
 * @param taskLifecycles of the tasks that have one
 */
public record AllocatedResources(Map<String, TaskShare> tasks, Map<String, Lifecycle> taskLifecycles, Shared shared) {
    /** The resources of a group that has main tasks alone. */
    public AllocatedResources(Map<String, TaskShare> tasks, Shared shared) {
        this(tasks, Map.of(), shared);
    }

    /** @param networks the older task-level network block, if the task has one */
    public record TaskShare(@JsonProperty("Cpu") Cpu cpu, Memory memory, List<AllocatedNetwork> networks) {}

    public record Cpu(@JsonProperty("CpuShares") long shares, List<Integer> reservedCores) {}

    public record Memory(long memoryMb, long memoryMaxMb) {}

    /** @param ports the ports of the group's network block, which {@code networks} repeats in Nomad's older form */
    public record Shared(long diskMb, List<AllocatedNetwork> networks, List<AllocatedPort> ports) {}

    /** These resources without the older form of the group's ports. */
    public AllocatedResources withoutRepeats() {
        return new AllocatedResources(tasks, taskLifecycles, new Shared(shared.diskMb(), List.of(), shared.ports()));
    }

    /** The group's ports, then those of task-level networks. */
    public Stream<AllocatedPort> allPorts() {
        return Stream.concat(
                shared.ports().stream(),
                tasks.values().stream()
                        .flatMap(task -> task.networks().stream())
                        .flatMap(AllocatedNetwork::ports));
    }

    /** In MHz, at the {@link PeakNeed}. Whole cores are one task's alone, and so count throughout. */
    public long peakCpu() {
        var peak = new PeakNeed();
        long ofCores = 0;
        for (var task : tasks.entrySet()) {
            Cpu cpu = task.getValue().cpu();
            if (cpu.reservedCores().isEmpty()) {
                peak.add(taskLifecycles.get(task.getKey()), cpu.shares());
            } else {
                ofCores += cpu.shares();
            }
        }
        return peak.total() + ofCores;
    }

    public long peakMemoryMb() {
        var peak = new PeakNeed();
        tasks.forEach(
                (name, task) -> peak.add(taskLifecycles.get(name), task.memory().memoryMb()));
        return peak.total();
    }
}
