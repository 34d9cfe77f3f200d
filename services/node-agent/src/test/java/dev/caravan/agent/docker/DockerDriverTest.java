package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.Needs;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.DriverContract;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.TestTask;
import dev.caravan.agent.files.Disk;
import dev.caravan.model.id.NodeId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("docker")
class DockerDriverTest extends DriverContract {
    private DockerDriver driver;

    @BeforeAll
    static void needsDocker() throws InterruptedException {
        Needs.docker();
    }

    @BeforeEach
    void start() throws Exception {
        driver = through(new EngineClient(Needs.DOCKER));
    }

    private DockerDriver through(EngineClient engine) throws Exception {
        var node = new NodeId(data.getFileName().toString());
        var settings = DockerConfigs.strict(Needs.INFRA_IMAGE).withVolumesEnabled(true);
        return new DockerDriver(engine, settings, node, data.resolve("docker"), 1000);
    }

    @AfterEach
    void leaveNothingBehind() throws Exception {
        for (var owner : driver.owners()) {
            driver.discard(owner);
        }
    }

    @Override
    protected Driver driver() {
        return driver;
    }

    @Override
    protected String baseConfig() {
        return "image = \"" + Needs.IMAGE + "\"\n network_mode = \"none\"\n";
    }

    @Test
    void theEngineHonoursMountsDevicesCapabilitiesAndLimits() throws Exception {
        Path volume = Disk.folder(data.resolve("a:volume"), 0777);
        Files.writeString(volume.resolve("note"), "hello\n");
        TestTask task = task("""
                cap_drop = ["all"]
                cap_add = ["chown", "kill"]
                readonly_rootfs = true
                shm_size = 2097152
                group_add = ["1234"]
                extra_hosts = ["db:192.0.2.9"]
                dns_servers = ["192.0.2.53"]
                sysctl = { "net.core.somaxconn" = "777" }
                security_opt = ["no-new-privileges"]
                volume_driver = "local"
                volumes = ["%s:/named"]
                devices = [{ host_path = "/dev/zero", container_path = "/dev/nought" }]
                mount {
                  type = "tmpfs"
                  target = "/scratch"
                }""".formatted(data.getFileName()), """
                cat /ro/note; echo kept > /rw/new; touch /ro/x /x 2>&1 | grep -c Read-only; touch /named/x /scratch/x
                grep -E 'CapEff|NoNewPrivs' /proc/self/status | cut -f2; df -k /dev/shm | awk 'END {print $2}'; id -G
                grep -h 192.0.2 /etc/hosts /etc/resolv.conf; cat /proc/sys/net/core/somaxconn; ls /dev/nought""")
                .with(it -> it.withMounts(List.of(
                        new Mount(volume, "/ro", true, Mount.Propagation.PRIVATE, ""),
                        new Mount(volume, "/rw", false, Mount.Propagation.PRIVATE, ""))));
        try {
            assertThat(task.lines())
                    .containsExactly(
                            "hello",
                            "2",
                            "0000000000000021",
                            "1",
                            "2048",
                            "0 1234",
                            "192.0.2.9\tdb",
                            "nameserver 192.0.2.53",
                            "777",
                            "/dev/nought");
            assertThat(volume.resolve("new")).hasContent("kept");
            assertThat(task.events).isEmpty();
        } finally {
            assertThat(Needs.docker("volume", "rm", data.getFileName().toString()))
                    .isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/containers/create", "/start"})
    void aLostReplyMakesNoSecondContainer(String call) throws Exception {
        try (var relay = new EngineRelay(data.resolve("relay.sock"))) {
            relay.loseNextReplyTo(call);
            var task = new TestTask(
                    through(relay.engine()), data, baseConfig() + TestTask.shell("echo once >> /local/runs"));

            assertThat(task.finish().isSuccess()).isTrue();

            assertThat(relay.lost()).isTrue();
            assertThat(relay.requests())
                    .filteredOn(it -> it.contains("/containers/create"))
                    .hasSize(1);
            assertThat(task.folder.local().resolve("runs")).hasContent("once");
            assertThat(driver.owners()).isEmpty();
        }
    }

    @Test
    void aStrangersContainerOfTheSameNameIsLeftAlone() throws Exception {
        TestTask task = task("", "true");
        String theirs = Needs.docker("create", "--name", Containers.nameOf(task.launch.id()), Needs.IMAGE, "true");
        try {
            assertThatThrownBy(task::start).hasMessageContaining("a container that is not this node's");
            driver.discard(task.launch.id().allocation());
            driver.tidy();

            assertThat(Needs.docker("inspect", "-f", "{{.State.Status}}", theirs))
                    .isEqualTo("created");
        } finally {
            Needs.docker("rm", theirs);
        }
    }
}
