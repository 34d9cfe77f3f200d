package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static dev.caravan.agent.Jobs.task;
import static dev.caravan.agent.alloc.ContainerStoriesTest.container;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Needs;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The node's /etc is a copy here, whose resolv.conf is a link to a stub's file, as under systemd-resolved. */
@Tag("docker")
class ResolverStoriesTest extends Story {
    private static final String STUB = "nameserver 127.0.0.53\noptions trust-ad\n";

    private boolean mounted;

    @BeforeEach
    void standInForEtc() throws Exception {
        Needs.throwawayMachine();
        Files.createDirectory(node.data.resolve("resolve"));
        Files.writeString(node.data.resolve("resolve/stub-resolv.conf"), STUB);
        Files.writeString(node.data.resolve("resolve/resolv.conf"), "nameserver 192.0.2.9\nsearch lan.test\n");
        node.shell("""
                mkdir etc; mount -t tmpfs tmpfs etc; cp -a /etc/. etc
                ln -sf $PWD/resolve/stub-resolv.conf etc/resolv.conf; mount --bind etc /etc""");
        mounted = true;
    }

    @AfterEach
    void showTheRealEtc() throws Exception {
        if (mounted) {
            node.shell("umount -l /etc etc");
        }
    }

    @Test
    void aDnsBlockOutlastsEveryWayToReplaceTheHostsFile() throws Exception {
        AllocId id = onEveryDriver("""
                hostname = "box"
                dns {
                  servers  = ["192.0.2.53"]
                  searches = ["job.test"]
                }""");

        for (String change : List.of(
                "echo 'nameserver 192.0.2.1' >new; mv new resolve/stub-resolv.conf",
                "ln -sfn $PWD/resolve/resolv.conf etc/new; mv etc/new etc/resolv.conf",
                "rm etc/resolv.conf; sleep 0.2; echo 'nameserver 192.0.2.2' >etc/resolv.conf",
                "for it in resolv.conf hosts; do echo '# new' >etc/new; mv etc/new etc/$it; done")) {
            node.shell(change);
            for (String task : List.of("main", "isolated", "boxed")) {
                TestNode.eventually(
                        () -> node.exec(id, task, "cat /etc/resolv.conf; grep -c box /etc/hosts")
                                .equals("nameserver 192.0.2.53\nsearch job.test\n1\n0"),
                        () -> task + " has lost its files after: " + change);
            }
        }
        assertThat(node.exec(id, "main", "echo live >/etc/written")).isEqualTo("0");
        assertThat(node.data.resolve("etc/written")).hasContent("live");
    }

    @Test
    void aGroupsOwnNetworkGetsTheServersBehindTheStub() throws Exception {
        AllocId partial = onEveryDriver("dns { options = [\"ndots:2\"] }");
        AllocId plain = start("network { mode = \"bridge\" }", shell("main", LOOP), task("isolated", "exec", "", LOOP));
        AllocId onHost = start(shell("main", LOOP), task("isolated", "exec", "", LOOP));

        for (String task : List.of("main", "isolated", "boxed")) {
            assertThat(node.exec(partial, task, "cat /etc/resolv.conf"))
                    .isEqualTo("nameserver 192.0.2.9\nsearch lan.test\noptions ndots:2\n0");
        }
        for (String task : List.of("main", "isolated")) {
            assertThat(node.exec(plain, task, "cat /etc/resolv.conf"))
                    .isEqualTo("nameserver 192.0.2.9\nsearch lan.test\n0");
            assertThat(node.exec(onHost, task, "cat /etc/resolv.conf")).isEqualTo(STUB + "0");
        }
    }

    private AllocId onEveryDriver(String network) throws IOException {
        node.startAgent();
        return start(
                "network {\n mode = \"bridge\"\n" + network + "\n}",
                shell("main", LOOP),
                task("isolated", "exec", "", LOOP),
                container("boxed", "", "trap exit TERM; " + LOOP));
    }

    private AllocId start(String... blocks) {
        Job job = service(blocks);
        AllocId id = node.run(job);
        for (Task task : job.taskGroups().getFirst().tasks()) {
            node.await(id, _ -> node.task(id, task.name()).state() == TaskState.Phase.RUNNING);
        }
        return id;
    }
}
