package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.agent.Needs;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.DriverContract;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.TestTask;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.linux.LinuxPlatform;
import dev.caravan.agent.linux.ProcessConfigs;
import dev.caravan.agent.platform.BindMounts;
import dev.caravan.model.id.NodeId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
        return new DockerDriver(engine, settings, node, data.resolve("docker"), 1000, Optional.empty());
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
    @ValueSource(booleans = {false, true})
    void aLinkThatIsSwappedInAfterTheCheckLeadsNowhere(boolean beforeThePin) throws Exception {
        Path outside = Files.createDirectory(data.resolve("outside"));
        Files.writeString(outside.resolve("note"), "the host's\n");
        try (var linux = new LinuxPlatform(data.resolve("run"), ProcessConfigs.defaults(false))) {
            assumeTrue(linux.bindMounts().isPresent(), "needs root");
            BindMounts real = linux.bindMounts().orElseThrow();
            var swapping = new BindMounts() {
                @Override
                public void add(Path top, Path source, Path target) throws IOException, InterruptedException {
                    if (!beforeThePin) {
                        real.add(top, source, target);
                    }
                    Files.move(source, Path.of(source + ".old"));
                    Files.createSymbolicLink(source, source.endsWith("note") ? outside.resolve("note") : outside);
                    if (beforeThePin) {
                        real.add(top, source, target);
                    }
                }

                @Override
                public void remove(Path target) throws IOException, InterruptedException {
                    real.remove(target);
                }
            };
            var strict = new DockerDriver(
                    new EngineClient(Needs.DOCKER),
                    DockerConfigs.strict(Needs.INFRA_IMAGE),
                    new NodeId(data.getFileName().toString()),
                    data.resolve("docker"),
                    1000,
                    Optional.of(swapping));
            var task = new TestTask(strict, data, baseConfig() + """
                    volumes = ["../alloc/data:/data"]
                    mount {
                      type = "bind"
                      source = "local/note"
                      target = "/note"
                    }
                    """ + TestTask.shell("cat /data/note /note"));
            Files.writeString(task.folder.allocation().shared().resolve("data/note"), "shared\n");
            Files.writeString(task.folder.local().resolve("note"), "own\n");

            if (beforeThePin) {
                assertThatThrownBy(task::start).hasMessageContaining("with no link on the way");
            } else {
                assertThat(task.lines()).containsExactly("shared", "own");
            }
            assertThat(Files.readString(Path.of("/proc/self/mountinfo"))).doesNotContain(data + "/docker/");
            strict.discard(task.launch.id().allocation());
        }
    }

    @Test
    void aContainerCannotForkPastTheNodesLimit() throws Exception {
        var limited = new DockerDriver(
                new EngineClient(Needs.DOCKER),
                DockerConfigs.strict(Needs.INFRA_IMAGE).withPidsLimit(20),
                new NodeId(data.getFileName().toString()),
                data.resolve("docker"),
                1000,
                Optional.empty());
        String script = "for i in $(seq 40); do sleep 60 & done; echo all";

        assertThat(new TestTask(limited, data, baseConfig() + TestTask.shell(script)).lines())
                .singleElement()
                .asString()
                .contains("can't fork");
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
