package dev.caravan.scheduler;

import static dev.caravan.scheduler.world.Jobs.group;
import static dev.caravan.scheduler.world.Jobs.service;
import static dev.caravan.scheduler.world.Jobs.task;
import static dev.caravan.scheduler.world.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfig;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.job.VolumeRequest;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.NodeBuilder;
import dev.caravan.scheduler.world.Story;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DemandsTest extends Story {
    @Test
    void aHostVolumeMustBeThereAndWritable() {
        world.join(node("bare"), node("locked").hostVolumes(volume("data", true)));

        world.submit(service("writer", group("one", 1).volumes(request("host", false, false))));
        world.submit(service("reader", group("one", 1).volumes(request("host", true, false))));

        assertThat(world.live("reader")).extracting(Allocation::nodeName).containsExactly("locked");
        assertThat(world.reasons("writer"))
                .containsExactlyInAnyOrder(
                        "missing host volume data [bare]",
                        "host volume data is read-only, and the group asks to write [locked]");
        world.join(node("bare").hostVolumes(volume("data", false)));
        assertThat(world.live("writer")).hasSize(1);
    }

    @Test
    void eachIndexGoesToItsOwnVolume() {
        world.join(
                node("birch").hostVolumes(volume("data[2]", false)),
                node("cedar").hostVolumes(volume("data[0]", false)));

        world.submit(service("shards", group("one", 3).volumes(request("host", false, true))));

        assertThat(world.live("shards"))
                .extracting(Allocation::index, Allocation::nodeName)
                .containsExactly(tuple(0, "cedar"), tuple(2, "birch"));
        assertThat(world.reasons("shards")).containsExactly("missing host volume data[1] [birch, cedar]");
    }

    @Test
    void csiDevicesVaultAndTheMeshAreRefusedByName() {
        world.join(node("birch").hostVolumes(volume("data", false)));

        world.submit(
                service("csi", group("one", 1).volumes(request("csi", false, false))),
                service("gpu", group("one", 1).devices(List.of("nvidia/gpu"))),
                service("plain", group("one", 1)),
                service("vault", group("one", 1).usesVault(true)),
                service("mesh", group("one", 1).mesh(new MeshNeeds(true, false, false, List.of()))));

        assertThat(world.reasons("csi")).containsExactly("CSI volume data: CSI volumes are not supported [birch]");
        assertThat(world.reasons("gpu")).containsExactly("missing device nvidia/gpu [birch]");
        assertThat(world.live("gpu")).isEmpty();
        assertThat(world.live("plain")).hasSize(1);
        assertThat(world.reasons("vault"))
                .containsExactly("the group has a vault block, and the node has no Vault [birch]");
        assertThat(world.reasons("mesh"))
                .singleElement()
                .asString()
                .startsWith("the service mesh needs a Consul agent");
    }

    @Test
    void tasksThatNeverRunTogetherShareTheirRoom() {
        world.join(node("birch"));
        var tasks = List.of(
                task("init")
                        .memoryMb(1500)
                        .lifecycle(new Lifecycle(LifecycleHook.PRESTART, false))
                        .build(),
                task("proxy")
                        .memoryMb(200)
                        .lifecycle(new Lifecycle(LifecycleHook.PRESTART, true))
                        .build(),
                task("main").memoryMb(1400).build(),
                task("notify")
                        .memoryMb(300)
                        .lifecycle(new Lifecycle(LifecycleHook.POSTSTART, false))
                        .build(),
                task("cleanup")
                        .memoryMb(1600)
                        .lifecycle(new Lifecycle(LifecycleHook.POSTSTOP, false))
                        .build());

        world.submit(service("web", group("one", 3).tasks(tasks)));

        assertThat(world.live("web")).hasSize(2);
        assertThat(world.reasons("web"))
                .containsExactly("needs 1900 MB of memory; the most free is 200, on birch [birch]");
    }

    @Test
    void theSpreadAlgorithmFillsTheEmptiestNode() {
        world.join(IntStream.range(0, 40).mapToObj(i -> node("sim-" + i)).toArray(NodeBuilder[]::new));
        world.configure(SchedulerConfig.Algorithm.SPREAD, false, true);

        IntStream.range(0, 40).forEach(i -> world.submit(service("job" + i, group("one", 1))));

        assertThat(IntStream.range(0, 40)
                        .mapToObj(i -> world.live("job" + i).getFirst().nodeName()))
                .doesNotHaveDuplicates();
    }

    @Test
    void withoutOversubscriptionMemoryMaxIsDroppedAndTheEvaluationSaysSo() {
        world.join(node("birch")).configure(SchedulerConfig.Algorithm.BINPACK, false, false);

        Evaluation evaluation = world.submit(service(
                "web",
                group("one", 1).tasks(List.of(task("main").memoryMaxMb(900).build()))));

        assertThat(world.live("web")
                        .getFirst()
                        .allocatedResources()
                        .tasks()
                        .get("main")
                        .memory()
                        .memoryMaxMb())
                .isZero();
        assertThat(evaluation.statusDescription()).startsWith("memory_max is not applied");
    }

    private static Map<String, HostVolume> volume(String name, boolean readOnly) {
        return Map.of(name, new HostVolume(name, "/srv/data", readOnly));
    }

    private static List<VolumeRequest> request(String type, boolean readOnly, boolean perAlloc) {
        return List.of(new VolumeRequest("store", type, "data", readOnly, false, "", "", null, perAlloc));
    }
}
