package dev.caravan.scheduler.placement;

import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.PeakNeed;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.NetworkOutline;
import dev.caravan.model.outline.TaskOutline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A resource demand is what one allocation of a group takes of a node. This is the only test of fit in the cluster. */
final class ResourceDemand {
    private final GroupOutline group;
    private final List<NetworkOutline> networks;
    private final long cpu;
    private final long memoryMb;
    private final int cores;
    private final boolean oversubscribes;
    private final Map<String, Lifecycle> lifecycles = new LinkedHashMap<>();

    /** @param oversubscribes whether tasks are given their {@code memory_max} */
    ResourceDemand(GroupOutline group, boolean oversubscribes) {
        this.group = group;
        this.oversubscribes = oversubscribes;
        networks = Stream.concat(
                        group.networks().stream(), group.tasks().stream().flatMap(task -> task.networks().stream()))
                .toList();
        var peakCpu = new PeakNeed();
        var peakMemory = new PeakNeed();
        for (TaskOutline task : group.tasks()) {
            Lifecycle lifecycle = task.lifecycle();
            peakCpu.add(lifecycle, task.cores() == 0 ? task.cpu() : 0);
            peakMemory.add(lifecycle, task.memoryMb());
            if (lifecycle != null) {
                lifecycles.put(task.name(), lifecycle);
            }
        }
        cpu = peakCpu.total();
        memoryMb = peakMemory.total();
        cores = (int) Math.min(
                Integer.MAX_VALUE,
                group.tasks().stream().mapToLong(TaskOutline::cores).sum());
    }

    /** The CPU leaves out whole cores, whose speed depends on the node. */
    long cpu() {
        return cpu;
    }

    long memoryMb() {
        return memoryMb;
    }

    boolean mayFit(FreeCapacity room) {
        return room.cpu() >= cpu && room.memoryMb() >= memoryMb;
    }

    Fit fit(FreeCapacity room, RandomGenerator random) {
        Node node = room.host().node();
        NodeResources.Cpu processor = node.nodeResources().cpu();
        long mhzPerCore = processor.shares() / Math.max(1, processor.cores());
        List<Integer> freeCores = cores == 0
                ? List.of()
                : IntStream.range(0, processor.cores())
                        .filter(room::isCoreFree)
                        .boxed()
                        .toList();
        if (freeCores.size() < cores) {
            return new Rejection.Shortage(Rejection.Resource.CORES, cores, freeCores.size(), node.name());
        }
        if (room.cpu() < cpu + cores * mhzPerCore) {
            return new Rejection.Shortage(Rejection.Resource.CPU, cpu + cores * mhzPerCore, room.cpu(), node.name());
        }
        if (room.memoryMb() < memoryMb) {
            return new Rejection.Shortage(Rejection.Resource.MEMORY, memoryMb, room.memoryMb(), node.name());
        }
        if (room.diskMb() < group.ephemeralDisk().sizeMb()) {
            return new Rejection.Shortage(
                    Rejection.Resource.DISK, group.ephemeralDisk().sizeMb(), room.diskMb(), node.name());
        }
        var ports = new PortPicker(room, random);
        Rejection refusal = ports.pick(networks);
        return refusal != null
                ? refusal
                : new Fit.Fits(room.host(), resources(ports.networks(), freeCores, mhzPerCore));
    }

    /** @param picked one for each of {@link #networks}, in their order */
    private AllocatedResources resources(List<AllocatedNetwork> picked, List<Integer> freeCores, long mhzPerCore) {
        int network = group.networks().size();
        int core = 0;
        List<AllocatedNetwork> shared = List.copyOf(picked.subList(0, network));
        Map<String, AllocatedResources.TaskShare> tasks =
                LinkedHashMap.newLinkedHashMap(group.tasks().size());
        for (TaskOutline task : group.tasks()) {
            var processor = new AllocatedResources.Cpu(
                    task.cores() == 0 ? task.cpu() : task.cores() * mhzPerCore,
                    List.copyOf(freeCores.subList(core, core + task.cores())));
            var memory = new AllocatedResources.Memory(task.memoryMb(), oversubscribes ? task.memoryMaxMb() : 0);
            var own = List.copyOf(
                    picked.subList(network, network + task.networks().size()));
            tasks.put(task.name(), new AllocatedResources.TaskShare(processor, memory, own));
            core += task.cores();
            network += task.networks().size();
        }
        var ports = new ArrayList<AllocatedPort>();
        for (AllocatedNetwork each : shared) {
            ports.addAll(each.reservedPorts());
            ports.addAll(each.dynamicPorts());
        }
        return new AllocatedResources(
                tasks,
                lifecycles,
                new AllocatedResources.Shared(group.ephemeralDisk().sizeMb(), shared, ports));
    }
}
