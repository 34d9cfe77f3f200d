package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The node's data folder is a tmpfs of 64 MB and 6,000 inodes, and each allocation's ephemeral_disk is 10 MB. */
class FullDiskTest {
    private static final String TOLD = "trap 'echo > %s; exit' INT; ";

    private Path disk;
    private Path signalled;
    private TestNode node;
    private DiskGuard guard;

    @BeforeEach
    void mountSmallDisk(@TempDir Path folder) throws IOException, InterruptedException {
        disk = Files.createDirectory(folder.resolve("disk"));
        signalled = folder.resolve("signalled");
        int mounted = run("mount", "-t", "tmpfs", "-o", "size=64m,nr_inodes=6000", "tmpfs", disk.toString());
        assumeTrue(mounted == 0 || Objects.equals(System.getenv("CARAVAN_TEST_ALL"), "1"), "needs the right to mount");
        assertThat(mounted).isZero();
        node = new TestNode(disk.resolve("data")).startAgent();
        guard = new DiskGuard(node.agent(), () -> {});
    }

    @AfterEach
    void unmount() throws IOException, InterruptedException {
        if (node != null) {
            try {
                node.close();
            } finally {
                run("umount", "-l", disk.toString());
            }
        }
    }

    @Test
    void theAllocationFurthestOverItsSizeIsEvictedAndTheOthersRunOn() throws Exception {
        AllocId sparse = filled("truncate -s 1G local/a");
        AllocId slightlyOver = filled("head -c 12000000 /dev/zero > local/a");
        AllocId ended = node.run(batch(shell("main", "true")));
        node.await(ended, ClientStatus.COMPLETE);
        AllocId greedy = filled(TOLD.formatted(signalled) + "cat /dev/zero > local/a");

        assertThat(guard.measure()).isTrue();
        assertThat(guard.nodeAttributes()).containsEntry(Node.DISK_SHORTAGE, "less than 4 MB is free");
        checkUntilThereIsRoom();

        assertThat(node.await(greedy, ClientStatus.FAILED).clientDescription())
                .containsPattern("uses 5\\d MB, and its ephemeral_disk is 10 MB");
        assertThat(signalled).exists();
        assertThat(node.path(greedy, "main/local/a")).doesNotExist();
        assertThat(node.path(ended, "")).doesNotExist();
        assertRunOn(sparse, slightlyOver);
        node.await(node.run(batch(shell("main", "true"))), ClientStatus.COMPLETE);
    }

    @Test
    void anAllocationThatTakesEveryInodeIsEvicted() throws Exception {
        AllocId neighbour = filled("true");
        AllocId greedy = filled("seq 6000 | xargs touch");

        assertThat(guard.measure()).isTrue();
        checkUntilThereIsRoom();

        assertThat(node.await(greedy, ClientStatus.FAILED).clientDescription())
                .containsPattern("has 5\\d+ files, and its ephemeral_disk of 10 MB allows 2560");
        assertRunOn(neighbour);
    }

    @Test
    void aDiskThatSomethingElseHasFilledCostsNoAllocationAndANewAgentStillReports() throws Exception {
        AllocId neighbour = filled("head -c 9000000 /dev/zero > local/a");
        AllocId stopped = filled("true");
        Path filler = disk.resolve("filler");
        run("dd", "if=/dev/zero", "of=" + filler, "bs=4k");
        try {
            node.killAgent();
            guard = new DiskGuard(node.startAgent().agent(), () -> {});
            guard.check();
            node.stop(stopped);

            node.await(stopped, ClientStatus.COMPLETE);
            assertThat(guard.nodeAttributes()).containsKey(Node.DISK_SHORTAGE);
        } finally {
            Files.delete(filler);
        }
        checkUntilThereIsRoom();
        assertRunOn(neighbour);
    }

    /** The task's own log cannot tell when it is done, since the disk may be full by then. */
    private AllocId filled(String script) {
        Path done = signalled.resolveSibling("done-" + script.hashCode());
        AllocId id = node.run(service(shell("main", script + "; echo > " + done + "; " + LOOP)));
        TestNode.eventually(
                () -> Files.exists(done), () -> node.events(id, "main").toString());
        node.await(id, ClientStatus.RUNNING);
        return id;
    }

    private void checkUntilThereIsRoom() {
        TestNode.eventually(
                () -> {
                    guard.check();
                    return guard.nodeAttributes().isEmpty();
                },
                () -> guard.nodeAttributes().toString());
    }

    private void assertRunOn(AllocId... ids) {
        for (AllocId id : ids) {
            assertThat(node.events(id, "main").getLast()).startsWith("Started");
            assertThat(node.task(id, "main").restarts()).isZero();
            assertThat(TestNode.processes(id)).isNotEmpty();
        }
    }

    private static int run(String... words) throws IOException, InterruptedException {
        return new ProcessBuilder(words)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
