package dev.caravan.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain files stand for a cgroup v2 hierarchy here. e2e/host-test meets a real one. */
class CgroupsTest {
    @TempDir
    Path mount;

    @BeforeEach
    void makeHierarchy() throws IOException {
        Files.createFile(mount.resolve("cgroup.controllers"));
        Files.createFile(mount.resolve("cgroup.procs"));
    }

    @Test
    void tasksJoinTheirUnitAndOneFromBeforeItIsStillFound() throws IOException {
        Path earlier = Files.createDirectories(mount.resolve("caravan/old"));
        Path unit = Files.createDirectory(mount.resolve("caravan-tasks.service"));

        var cgroups = new Cgroups(mount);

        assertThat(cgroups.forSupervisors()).containsExactly(unit.resolve("supervisors"));
        assertThat(cgroups.of("new").orElseThrow().folders()).containsExactly(unit.resolve("new"));
        assertThat(cgroups.of("old").orElseThrow().folders()).containsExactly(earlier);
    }

    @Test
    void aParentGrantsWhatItsTasksReserveAndKeepsWhatAnOperatorGaveIt() throws IOException {
        Path tasks = low("caravan", "999");
        Path system = low("system.slice", "0");
        low("caravan/one", "100");
        low("caravan/two", "20");
        low("system.slice/docker-a.scope", "7");
        low("system.slice/sshd.service", "50");
        var cgroups = new Cgroups(mount);

        cgroups.protectMemory();
        assertThat(tasks).hasContent("120");
        assertThat(system).hasContent("7");

        low("system.slice/docker-a.scope", "3");
        cgroups.protectMemory();
        assertThat(system).hasContent("3");

        low("system.slice", "max");
        cgroups.protectMemory();
        assertThat(system).hasContent("max");
    }

    private Path low(String cgroup, String value) throws IOException {
        return Files.writeString(Files.createDirectories(mount.resolve(cgroup)).resolve("memory.low"), value);
    }
}
