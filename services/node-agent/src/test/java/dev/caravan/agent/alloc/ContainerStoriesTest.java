package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.freePort;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.agent.docker.EngineRelay;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("docker")
class ContainerStoriesTest extends Story {
    private static final String POLITE = "trap 'echo bye; exit' TERM; " + LOOP;

    @BeforeAll
    static void needsDocker() throws InterruptedException {
        Needs.docker();
    }

    static String container(String name, String config, String script, String... more) {
        return task(name, "docker", "image = \"" + Needs.IMAGE + "\"\n" + config, script, more);
    }

    static String containersOf(AllocId id) throws InterruptedException {
        return Needs.docker("ps", "-aq", "--filter", "label=dev.caravan.allocation=" + id);
    }

    @Test
    void aContainerRunsWithItsFoldersAndLeavesItsLogsAndExitCode() throws Exception {
        AllocId id = node.startAgent()
                .run(
                        batch(
                                NO_RESTART,
                                container(
                                        "main",
                                        "hostname = \"box\"\n ulimit { nofile = \"100:200\" }\n volumes = [\"local:/data\"]",
                                        "hostname; ulimit -n; echo oops >&2; echo kept > /data/note; printf unfinished; exit 42")));

        node.await(id, ClientStatus.FAILED);
        assertThat(node.log(id, "main")).isEqualTo("box\n100\nunfinished");
        assertThat(node.file(id, "alloc/logs/main.stderr.0") + node.file(id, "main/local/note"))
                .isEqualTo("oops\nkept\n");
        assertThat(node.events(id, "main")).contains("Terminated: Exit Code: 42");
        assertThat(containersOf(id)).isEmpty();
    }

    @Test
    void extraHostsMeanInABridgeGroupWhatTheyMeanToDocker() throws Exception {
        String hosts = "extra_hosts = [\"named.host:host-gateway\", \"named.six:2001:db8::9\"]";
        String script = "grep named /etc/hosts | tr '\\t' ' ' | sort";
        AllocId alone = node.startAgent().run(batch(NO_RESTART, container("main", hosts, script)));
        AllocId grouped =
                node.run(batch(NO_RESTART, "network { mode = \"bridge\" }", container("main", hosts, script)));

        node.await(alone, ClientStatus.COMPLETE);
        node.await(grouped, ClientStatus.COMPLETE);
        assertThat(node.log(grouped, "main")).hasLineCount(2).isEqualTo(node.log(alone, "main"));
    }

    @Test
    void linesLongerThanDockersOwnBufferArriveWhole() throws IOException {
        AllocId id = node.startAgent()
                .run(batch(container("main", "", "head -c 50000 /dev/zero | tr '\\0' x; echo; seq 1 3")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).isEqualTo("x".repeat(50_000) + "\n1\n2\n3\n");
    }

    @Test
    void aNewAgentAdoptsTheContainerAndCanEnterAndStopIt() throws Exception {
        AllocId id = ready(service(container("main", "", POLITE)));
        String container = containersOf(id);
        assertThat(node.task(id, "main").driverNetwork().kind()).isEqualTo(DriverNetwork.Kind.DEFAULT_BRIDGE);
        String address = node.task(id, "main").driverNetwork().ipv4().toString();

        node.killAgent();
        node.startAgent();
        TestNode.eventually(() -> !node.handle(id).runs().isEmpty(), () -> "not adopted");

        assertThat(containersOf(id)).isEqualTo(container);
        assertThat(node.exec(id, "main", "read line; echo $line; hostname -i >&2; exit 5"))
                .isEqualTo("input\n" + address + "\n5");
        node.stop(id);
        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).containsOnlyOnce("ready").contains("bye");
        assertThat(containersOf(id)).isEmpty();
    }

    @Test
    void aContainerRunsOnceWheneverTheAgentDies() throws Exception {
        var random = new Random(24);
        var ids = new ArrayList<AllocId>();
        node.startAgent();
        for (int round = 0; round < 5; round++) {
            ids.add(node.run(batch(
                    NO_RESTART, container("main", "network_mode = \"none\"", "echo once >> /local/runs; exit 42"))));
            Thread.sleep(random.nextInt(300));
            node.killAgent();
            node.startAgent();
        }

        for (AllocId id : ids) {
            node.await(id, ClientStatus.FAILED);
            assertThat(node.file(id, "main/local/runs"))
                    .as("%s", node.events(id, "main"))
                    .isEqualTo("once\n");
            assertThat(node.events(id, "main")).containsOnlyOnce("Terminated: Exit Code: 42");
        }
    }

    @Test
    void anEngineThatStopsAnsweringIsNamedAndHoldsUpNoOtherDriver() throws Exception {
        try (var relay = new EngineRelay(node.data.resolve("engine.sock"))) {
            node.engine = relay::engine;
            Needs.throwawayMachine();
            AllocId running = ready(service(container("main", "", POLITE)));
            relay.freeze();

            AllocId waiting = node.run(service(container("main", "", POLITE)));
            AllocId onBridge = node.run(service("network { mode = \"bridge\" }", container("main", "", POLITE)));
            node.stop(running);
            node.await(node.run(batch(Jobs.shell("main", "true"))), ClientStatus.COMPLETE);
            for (AllocId id : List.of(running, waiting, onBridge)) {
                node.await(
                        id,
                        _ -> !node.events(id, "main").isEmpty()
                                && node.events(id, "main")
                                        .getLast()
                                        .matches(
                                                "Driver: Waiting for Docker at unix:.*: Docker gave no answer within 5 s"));
            }
            AllocId late = node.run(service(NO_RESTART, container("main", "", POLITE)));
            node.await(late, ClientStatus.FAILED);
            assertThat(node.events(late, "main")).anyMatch(it -> it.matches("Driver Failure: .*no answer within 5 s"));

            relay.thaw();
            node.await(running, ClientStatus.COMPLETE);
            for (AllocId id : List.of(waiting, onBridge)) {
                node.await(id, ClientStatus.RUNNING);
                node.stop(id);
                node.await(id, ClientStatus.COMPLETE);
            }
        }
    }

    @Test
    void anImageThatCannotBePulledIsNamed() throws IOException {
        String image = "127.0.0.1:" + freePort() + "/absent:1";
        AllocId id =
                node.startAgent().run(service(NO_RESTART, task("main", "docker", "image = \"" + image + "\"", "true")));

        node.await(id, ClientStatus.FAILED);
        assertThat(node.events(id, "main")).anyMatch(it -> it.startsWith("Driver Failure: Failed to pull " + image));
    }

    @Test
    void aStrayOfThisNodeIsCollectedAndAStrangersContainerIsNot() throws Exception {
        String ours = Needs.docker(
                "create",
                "-l",
                "dev.caravan.node=" + node.data.getFileName(),
                "-l",
                "dev.caravan.allocation=gone",
                "-l",
                "dev.caravan.task=main",
                Needs.IMAGE,
                "true");
        String theirs = Needs.docker(
                "create",
                "-l",
                "dev.caravan.node=another",
                "-l",
                "dev.caravan.allocation=gone",
                "-l",
                "dev.caravan.task=main",
                Needs.IMAGE,
                "true");
        try {
            node.startAgent().agent().collect(0);

            assertThat(Needs.docker("ps", "-aq", "--no-trunc")).contains(theirs).doesNotContain(ours);
        } finally {
            Needs.docker("rm", ours, theirs);
        }
    }
}
