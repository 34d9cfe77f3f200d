package dev.caravan.cli.api;

import dev.caravan.model.net.IpAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** This record is what the commands read of an allocation. One from a list lacks the job, and maybe the resources. */
public record ApiAllocation(
        String id,
        String namespace,
        String name,
        String nodeName,
        String jobId,
        long jobVersion,
        String taskGroup,
        String desiredStatus,
        String desiredDescription,
        String clientStatus,
        String clientDescription,
        String nextAllocation,
        SortedMap<String, TaskState> taskStates,
        @Nullable DeploymentStatus deploymentStatus,
        @Nullable Resources allocatedResources,
        @Nullable Registrations registrations,
        @Nullable ApiJob job,
        long createIndex,
        long modifyIndex,
        long createTime) {

    public record TaskState(String state, boolean failed, int restarts, List<Event> events) {}

    public record Event(String type, long time, String displayMessage) {}

    public record DeploymentStatus(@Nullable Boolean healthy, boolean canary, String reason) {}

    public record Resources(@Nullable Shared shared) {}

    public record Shared(List<Port> ports) {}

    public record Port(String label, String hostIp, int value) {
        public String address() {
            return IpAddress.bracketed(hostIp) + ":" + value;
        }
    }

    public record Registrations(SortedMap<String, Check> checks, List<Refusal> refusals) {}

    public record Check(String name, String status, String output) {}

    public record Refusal(String service, String reason) {}

    public String shortId() {
        return ShortIds.of(id);
    }

    public boolean isWanted() {
        return desiredStatus.equals("run");
    }

    /** Returns whether the node has still to start the allocation, or still runs it. */
    public boolean isActive() {
        return clientStatus.equals("pending") || clientStatus.equals("running");
    }

    public boolean hasFailed() {
        return clientStatus.equals("failed") || clientStatus.equals("lost");
    }

    /** Returns "healthy", "unhealthy", or empty until a deployment has judged it. */
    public String health() {
        Boolean healthy = deploymentStatus == null ? null : deploymentStatus.healthy();
        return healthy == null ? "" : healthy ? "healthy" : "unhealthy";
    }

    /** Returns what is known to be wrong with the allocation, apart from its tasks' events. */
    public List<String> problems() {
        var problems = new ArrayList<String>();
        if (deploymentStatus != null && !deploymentStatus.reason().isEmpty()) {
            problems.add(deploymentStatus.reason());
        }
        if (registrations != null) {
            registrations
                    .refusals()
                    .forEach(refusal -> problems.add("service " + refusal.service() + ": " + refusal.reason()));
        }
        return problems;
    }
}
