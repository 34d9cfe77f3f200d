package dev.caravan.consul;

import dev.caravan.events.feed.NodeView;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Digest;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Jobs, nodes and allocations for tests. */
public final class Fixtures {
    public static final String CLUSTER = "test-cluster";
    public static final String TIMELINE = "first";

    private Fixtures() {}

    /** A job with one group, whose ports are {@code http} and {@code admin}, and one task, {@code main}. */
    public static Job job(String name, String groupBlocks, String taskBlocks) {
        return job(name, "host", groupBlocks, taskBlocks);
    }

    public static Job bridgeJob(String name, String groupBlocks) {
        return job(name, "bridge", groupBlocks, "");
    }

    private static Job job(String name, String mode, String groupBlocks, String taskBlocks) {
        String text = """
                job "%s" {
                  group "app" {
                    network {
                      mode = "%s"
                      port "http" {}
                      port "admin" {}
                    }
                    %s
                    task "main" {
                      driver = "docker"
                      config { image = "web" }
                      %s
                    }
                  }
                }
                """.formatted(name, mode, groupBlocks, taskBlocks);
        return JobFiles.parse(JobSource.of(name + ".hcl", text))
                .read(new JobContext("global", null))
                .job();
    }

    /** A job with one service of its own name on port {@code http}. */
    public static Job serviceJob(String name, String settings) {
        return job(name, service(name, settings), "");
    }

    public static String service(String name, String settings) {
        return "service {\n name = \"%s\"\n port = \"http\"\n %s\n}\n".formatted(name, settings);
    }

    public static String check(String name, String type, String settings) {
        return "\ncheck {\n name = \"%s\"\n type = \"%s\"\n interval = \"1s\"\n timeout = \"1s\"\n %s\n}\n"
                .formatted(name, type, settings);
    }

    public static SpecHash hash(Job job) {
        return new SpecHash(Digest.ofValue(job));
    }

    public static Node node(String name, String address, ConsulAgent consul) {
        return Node.described(new NodeId(name + "-id"))
                .name(name)
                .datacenter("dc1")
                .address(IpAddress.of(address))
                .nodeResources(new NodeResources(
                        new NodeResources.Cpu(1000, 1),
                        new NodeResources.Memory(1000),
                        new NodeResources.Disk(1000),
                        List.of(),
                        20_000,
                        32_000))
                .consul(consul)
                .build();
    }

    /** An allocation that runs and serves, with both of its ports at {@code port}. */
    public static Allocation serving(AllocId id, Job job, Node node, int port) {
        var ports = Stream.of("http", "admin")
                .map(label -> new AllocatedPort(label, port, 0, node.address(), "default"))
                .toList();
        return AllocationBuilder.builder()
                .id(id)
                .name(job.id() + ".app[0]")
                .namespace(job.namespace())
                .jobId(job.id())
                .taskGroup("app")
                .specHash(hash(job))
                .nodeId(node.id())
                .nodeAddress(node.address())
                .allocatedResources(
                        new AllocatedResources(Map.of(), new AllocatedResources.Shared(0, List.of(), ports)))
                .desiredStatus(DesiredStatus.RUN)
                .clientStatus(ClientStatus.RUNNING)
                .statusRevision(1)
                .groupServing(true)
                .taskStates(Map.of(
                        "main",
                        TaskState.PENDING.withState(TaskState.Phase.RUNNING).withServing(true)))
                .registrationIndex(1)
                .registrations(Registrations.NONE)
                .build();
    }

    /** With a number for each of the job's ports, the injected ones too, and with every task serving. */
    public static Allocation withProxies(Allocation allocation, Job job) {
        TaskGroup group = job.taskGroups().getFirst();
        var ports = new ArrayList<AllocatedPort>();
        group.networks()
                .getFirst()
                .ports()
                .forEach(port -> ports.add(new AllocatedPort(
                        port.label(), 21_000 + ports.size(), port.to(), allocation.nodeAddress(), "default")));
        return allocation
                .withAllocatedResources(
                        new AllocatedResources(Map.of(), new AllocatedResources.Shared(0, List.of(), ports)))
                .withTaskStates(group.tasks().stream()
                        .collect(Collectors.toMap(Task::name, _ -> TaskState.PENDING.withServing(true))));
    }

    public static NodeView view(Node node, Collection<Allocation> allocations) {
        return new NodeView(
                CLUSTER, TIMELINE, node, allocations.stream().collect(Collectors.toMap(Allocation::id, each -> each)));
    }
}
