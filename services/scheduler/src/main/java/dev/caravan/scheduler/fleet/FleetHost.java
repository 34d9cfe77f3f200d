package dev.caravan.scheduler.fleet;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A host is a node with the allocations that take room on it, whether committed or in a pending plan. */
public final class FleetHost {
    private final int position;
    private final NodeUsage usage = new NodeUsage();
    private final Map<AllocId, Allocation> allocations = new LinkedHashMap<>();
    private final Map<AllocId, Allocation> forgotten = new LinkedHashMap<>();
    private final Map<AllocId, JobKey> evicted = new LinkedHashMap<>();
    private final Map<JobKey, Integer> claims = new LinkedHashMap<>();
    private Node node;
    private List<NodeResources.HostAddress> addresses;

    FleetHost(int position, Node node) {
        this.position = position;
        this.node = node;
        this.addresses = node.nodeResources().addresses().toList();
    }

    void describe(Node described) {
        node = described;
        addresses = described.nodeResources().addresses().toList();
    }

    /** Returns whether room was freed, or has become easier to preempt. */
    boolean charge(Allocation allocation) {
        JobKey preemptor = allocation.preemptedByJob();
        if (preemptor != null && allocation.preemptedByAllocation() == null) {
            evicted.put(allocation.id(), preemptor);
        } else if (preemptor != null) {
            evicted.remove(allocation.id());
        }
        Allocation before = allocation.isSettled()
                ? allocations.remove(allocation.id())
                : allocations.put(allocation.id(), allocation);
        if (before == null) {
            usage.add(allocation);
            return false;
        }
        if (before.clientStatus().isTerminal() == allocation.clientStatus().isTerminal() && !allocation.isSettled()) {
            return allocation.jobPriority() < before.jobPriority();
        }
        usage.remove(before);
        usage.add(allocation);
        return true;
    }

    /** Returns whether room was freed. */
    boolean discharge(AllocId id) {
        evicted.remove(id);
        Allocation before = allocations.remove(id);
        if (before != null) {
            usage.remove(before);
        }
        return before != null;
    }

    /** It takes room, but belongs to no plan: it is neither replaced nor evicted. */
    void chargeForgotten(ForgottenAllocation reported) {
        dischargeForgotten(reported.id());
        Allocation allocation = reported.asAllocation(node);
        forgotten.put(allocation.id(), allocation);
        usage.add(allocation);
    }

    void dischargeForgotten(AllocId id) {
        Allocation before = forgotten.remove(id);
        if (before != null) {
            usage.remove(before);
        }
    }

    public @Nullable Allocation forgotten(AllocId id) {
        return forgotten.get(id);
    }

    void claim(JobKey job, int priority) {
        claims.put(job, priority);
    }

    void release(JobKey job) {
        claims.remove(job);
    }

    /**
     * Returns another job, of higher priority, that waits for evicted allocations to leave the node, if there is one.
     */
    public @Nullable JobKey claimantAbove(JobKey job, int priority) {
        if (claims.isEmpty()) {
            return null;
        }
        return claims.entrySet().stream()
                .filter(claim -> claim.getValue() > priority && !claim.getKey().equals(job))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    public boolean isClaimedBy(JobKey job) {
        return claims.containsKey(job);
    }

    /** Returns the allocations that made room here for an allocation of the job which has not been placed yet. */
    public List<AllocId> evictedFor(JobKey job) {
        return evicted.isEmpty()
                ? List.of()
                : evicted.entrySet().stream()
                        .filter(each -> each.getValue().equals(job))
                        .map(Map.Entry::getKey)
                        .toList();
    }

    /** Returns whether all but its system jobs have ended, which is when a drain stops those. */
    public boolean runsOnlySystemJobs() {
        return allocations.values().stream()
                .allMatch(each ->
                        each.jobType() == JobType.SYSTEM || each.clientStatus().isTerminal());
    }

    /** Returns its place in the fleet's order, in which nodes are filled. */
    public int position() {
        return position;
    }

    public Node node() {
        return node;
    }

    public List<NodeResources.HostAddress> addresses() {
        return addresses;
    }

    public NodeUsage usage() {
        return usage;
    }

    public Collection<Allocation> allocations() {
        return Collections.unmodifiableCollection(allocations.values());
    }

    public @Nullable Allocation allocation(AllocId id) {
        return allocations.get(id);
    }

    public long cpuCapacity() {
        return node.nodeResources().cpu().shares()
                - node.reservedResources().cpu().shares();
    }

    public long memoryCapacityMb() {
        return node.nodeResources().memory().memoryMb()
                - node.reservedResources().memory().memoryMb();
    }

    public long freeCpu() {
        return cpuCapacity() - usage.cpu();
    }

    public long freeMemoryMb() {
        return memoryCapacityMb() - usage.memoryMb();
    }

    public long freeDiskMb() {
        return node.nodeResources().disk().diskMb()
                - node.reservedResources().disk().diskMb()
                - usage.diskMb();
    }
}
