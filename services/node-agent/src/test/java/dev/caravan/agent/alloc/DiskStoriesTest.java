package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.batch;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.agent.volumes.VolumeFeature;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.HostVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskStoriesTest extends Story {
    private static final String STICKY = "ephemeral_disk { sticky = true }";
    private static final String NOTES =
            "trap 'sleep 0.2; echo last >> $NOMAD_ALLOC_DIR/data/a; exit' INT; echo run | tee -a local/b >> $NOMAD_ALLOC_DIR/data/a; ";

    @Test
    void aStickyDiskPassesOnOnceItsTasksHaveExitedEvenThroughAnAllocationThatNeverRan() throws IOException {
        Job job = service(STICKY, shell("main", NOTES + "touch secrets/s tmp/t; " + LOOP));
        AllocId first = ready(job);

        AllocId third = node.replace(node.replace(first, job), job);

        node.awaitLog(third, "main", "ready");
        assertThat(node.file(third, "alloc/data/a")).startsWith("run\nlast\n").endsWith("run\n");
        assertThat(node.file(third, "main/local/b")).startsWith("run\nrun\n");
        assertThat(node.path(first, "main/secrets")).isEmptyDirectory();
    }

    @Test
    void otherDisksStartEmpty() throws IOException {
        Job job = service(shell("main", NOTES + LOOP));

        AllocId next = node.replace(ready(job), job);

        node.awaitLog(next, "main", "ready");
        assertThat(node.file(next, "alloc/data/a")).isEqualTo("run\n");
    }

    @Test
    void secretsAreInAMemoryOfTheSizeAskedFor() throws IOException {
        Needs.driver(node.startAgent().drivers.get("exec"));
        String script = "stat -f -c '%T %b %S' /secrets; echo hush > /secrets/s; " + LOOP;
        AllocId id = node.run(service(Jobs.task("main", "exec", "", script, "resources { secrets = 2 }")));
        node.awaitLog(id, "main", "ready");

        String[] seen = node.log(id, "main").split("\\s", -1);
        assertThat(seen[0]).isEqualTo("tmpfs");
        assertThat(Long.parseLong(seen[1]) * Long.parseLong(seen[2])).isEqualTo(2 << 20);
        assertThat(node.file(id, "main/secrets/s")).isEqualTo("hush\n");
    }

    @Test
    void aHostVolumeIsMountedAndReadOnlyIfAnyoneSaysSo(@TempDir Path volume) throws IOException {
        Files.setAttribute(volume, "unix:mode", 0777);
        node.hostVolumes = Map.of(
                "db[0]", new HostVolume("db[0]", volume.toString(), false),
                "certs", new HostVolume("certs", volume.toString(), true));
        node.features = () -> List.of(new VolumeFeature());
        Needs.driver(node.startAgent().drivers.get("exec"));

        AllocId id = node.run(batch(
                "volume \"a\" {\n type = \"host\"\n source = \"db\"\n per_alloc = true\n}",
                "volume \"b\" {\n type = \"host\"\n source = \"certs\"\n}",
                Jobs.task(
                        "main",
                        "exec",
                        "",
                        "echo kept > /local/db/f; cat /srv/f; touch /srv/g || echo refused",
                        "volume_mount {\n volume = \"a\"\n destination = \"${NOMAD_TASK_DIR}/db\"\n}",
                        "volume_mount {\n volume = \"b\"\n destination = \"/srv\"\n}")));

        node.await(id, ClientStatus.COMPLETE);
        assertThat(node.log(id, "main")).isEqualTo("kept\nrefused\n");
        collectUntilGone(id, 0);
        assertThat(volume.resolve("f")).hasContent("kept");
    }

    @Test
    void aFullDiskCostsEndedAllocationsTheirFilesAndRunningOnesNothing() throws Exception {
        node.wantedFreeDisk = 3;
        AllocId running = ready(service(shell("main", LOOP)));
        AllocId ended = node.run(batch(shell("main", "true")));
        node.await(ended, ClientStatus.COMPLETE);

        collectUntilGone(ended, 500);

        assertThatThrownBy(() -> node.agent().collect(running)).hasMessageContaining("has not ended");
        assertThat(node.log(running, "main")).contains("ready");
    }

    private void collectUntilGone(AllocId id, int kept) {
        node.forget(id, "first");
        TestNode.eventually(
                () -> {
                    node.agent().collect(kept);
                    return !Files.exists(node.path(id, ""));
                },
                () -> "its folder is still there");
    }
}
