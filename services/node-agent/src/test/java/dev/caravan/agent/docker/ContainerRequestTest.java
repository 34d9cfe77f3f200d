package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.Jobs;
import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.LaunchBuilder;
import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.agent.files.TaskFolder;
import dev.caravan.jobspec.ReadJob;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerRequestTest {
    private static final DockerSettings STRICT = DockerConfigs.strict("");
    private static final DockerSettings LENIENT = STRICT.withVolumesEnabled(true)
            .withAllowPrivileged(true)
            .withAllowCaps(Capabilities.ALL)
            .withAllowRuntimes(Set.of("runc"));
    private static final String EVERY_KEY = """
            image_pull_timeout = "1m30s"
            load = "image.tar"
            work_dir = "/srv"
            hostname = "box"
            runtime = "runc"
            isolation = "process"
            volume_driver = "local"
            network_mode = "lan"
            ipv4_address = "10.8.0.7"
            ipv6_address = "2001:db8::7"
            mac_address = "02:00:00:00:00:07"
            cpuset_cpus = "0"
            ipc_mode = "host"
            pid_mode = "host"
            uts_mode = "host"
            userns_mode = "host"
            cgroupns = "host"
            auth_soft_fail = true
            force_pull = true
            init = true
            interactive = true
            tty = true
            privileged = true
            readonly_rootfs = true
            advertise_ipv6_address = true
            cpu_hard_limit = true
            cpu_cfs_period = 50000
            memory_hard_limit = 512
            pids_limit = 10
            shm_size = 1024
            oom_score_adj = 5
            container_exists_attempts = 3
            entrypoint = ["/init"]
            ports = ["http"]
            volumes = ["named:/named"]
            cap_add = ["net_admin"]
            cap_drop = ["chown"]
            security_opt = ["no-new-privileges"]
            group_add = ["audio"]
            network_aliases = ["alias"]
            dns_servers = ["192.0.2.53"]
            dns_search_domains = ["example.test"]
            dns_options = ["ndots:2"]
            extra_hosts = ["db:192.0.2.9"]
            labels { team = "a" }
            port_map { http = 80 }
            sysctl = { "net.core.somaxconn" = "100" }
            ulimit { nofile = "1:2" }
            storage_opt { size = "1G" }
            auth {
              username = "u"
              password = "p"
              email = "e"
              server_address = "s"
            }
            devices {
              host_path = "/dev/fuse"
              container_path = "/dev/fuse"
              cgroup_permissions = "r"
            }
            healthchecks { disable = true }
            logging {
              type = "journald"
              config { tag = "web" }
            }
            mount {
              type = "bind"
              source = "/etc"
              target = "/host"
              readonly = true
              bind_options { propagation = "rslave" }
            }
            mounts = [{ type = "tmpfs", target = "/run", tmpfs_options = { size = 100, mode = 448 } }]
            """;

    private TaskFolder folder;

    @BeforeEach
    void makeFolders(@TempDir Path data) throws IOException {
        var allocation = new AllocFolder(data.resolve("allocation"));
        allocation.create(List.of("web"), false);
        folder = allocation.task("web");
        Files.createSymbolicLink(folder.local().resolve("link"), data);
    }

    private static ReadJob job(String config) {
        return Jobs.read(
                "service",
                "network {\n port \"http\" {}\n}\n"
                        + Jobs.task("web", "docker", "image = \"web:1\"\n" + config, "true"));
    }

    private static TaskConfig config(ReadJob job) {
        return new TaskConfig(
                DriverType.DOCKER,
                job.job().taskGroups().getFirst().tasks().getFirst().config());
    }

    private JsonNode request(TaskConfig config, DockerSettings settings) throws StartFailure, IOException {
        return ContainerRequest.of(launch(), config, settings, 2000, DockerConfigs.unpinned(launch()), Optional::empty);
    }

    private Launch launch() {
        return LaunchBuilder.builder()
                .id(new RunId(new AllocId("a"), "web", 0))
                .env(Map.of())
                .user("")
                .folder(folder)
                .cpuMhz(500)
                .memoryMb(64)
                .memoryLimitMb(64)
                .groupPorts(List.of(new AllocatedPort("http", 21_000, 8080, IpAddress.of("2001:db8::5"), "default")))
                .taskPorts(List.of())
                .build();
    }

    @Test
    void theKeysWithoutEffectAreExactlyThoseThatASubmissionWarnsOf() throws Exception {
        ReadJob job = job(EVERY_KEY);
        TaskConfig config = config(job);

        request(config, LENIENT);

        assertThat(Containers.tries(config)).isEqualTo(3);
        assertThat(config.unread()).containsExactly("isolation");
        assertThat(job.warnings()).hasSameSizeAs(config.unread());
        config.unread()
                .forEach(key -> assertThat(job.warnings()).anyMatch(it -> it.contains(key + " is not supported")));
    }

    @Test
    void limitsAddressesAndPortsReachTheRequest() throws Exception {
        JsonNode request = request(config(job(EVERY_KEY)), LENIENT);

        assertThat(request.at("/HostConfig/Memory").asLong()).isEqualTo(512 << 20);
        assertThat(request.at("/HostConfig/MemoryReservation").asLong()).isEqualTo(64 << 20);
        assertThat(request.at("/HostConfig/CpuQuota").asLong()).isEqualTo(12_500);
        assertThat(request.at("/HostConfig/ReadonlyRootfs").asBoolean()).isTrue();
        assertThat(request.at("/NetworkingConfig/EndpointsConfig/lan/IPAMConfig/IPv4Address")
                        .asText())
                .isEqualTo("10.8.0.7");
        assertThat(request.at("/HostConfig/PortBindings/80~1udp"))
                .hasToString("[{\"HostIp\":\"2001:db8::5\",\"HostPort\":\"21000\"}]");
    }

    @Test
    void theOperatorsLabelsLoggingAndLimitsApply() throws Exception {
        DockerSettings settings = STRICT.withExtraLabels(NomadLabel.matching(List.of("job_*", "node_name")))
                .withLogging(new DockerSettings.Logging("journald", Map.of("tag", "x")))
                .withPidsLimit(50)
                .withSelinuxLabel("z");
        Launch launch = launch().withEnv(Map.of("NOMAD_JOB_NAME", "shop"))
                .withNode(new Launch.NodeLabels(Jobs.NODE, "elm"))
                .withMounts(List.of(new Mount(Path.of("/srv/db"), "data", true, Mount.Propagation.HOST_TO_TASK, "Z")));

        JsonNode request = ContainerRequest.of(
                launch,
                config(job("volumes = [\"local:/a:ro\"]")),
                settings,
                2000,
                DockerConfigs.unpinned(launch()),
                Optional::empty);

        assertThat(Json.text(request.path("Labels")))
                .contains("nomad.alloc_id\":\"a", "nomad.job_name\":\"shop", "nomad.node_name\":\"elm")
                .doesNotContain("task_name");
        assertThat(request.at("/HostConfig/LogConfig/Type").asText()).isEqualTo("journald");
        assertThat(request.at("/HostConfig/PidsLimit").asLong()).isEqualTo(50);
        assertThat(request.at("/HostConfig/Binds").valueStream().map(JsonNode::asText))
                .contains(folder.local() + ":/local:z", folder.local() + ":/a:ro,z", "/srv/db:/data:ro,rslave,Z");
        assertThatThrownBy(() -> request(config(job("pids_limit = 51")), settings))
                .hasMessageContaining("docker.pids-limit");
    }

    @Test
    void aSeccompProfileIsReadFromTheNode() throws Exception {
        Path profile =
                Files.writeString(folder.local().resolve("profile.json"), "{ \"defaultAction\": \"SCMP_ACT_LOG\" }");

        assertThat(request(config(job("security_opt = [\"seccomp=" + profile + "\"]")), LENIENT)
                        .at("/HostConfig/SecurityOpt/0")
                        .asText())
                .isEqualTo("seccomp={\"defaultAction\":\"SCMP_ACT_LOG\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            image_pull_timeout = "5"        | image_pull_timeout must be a duration
            image_pull_timeout = "5m later" | image_pull_timeout must be a duration
            cap_add = ["net_admn"]          | "net_admn" is not a capability
            ulimit { nofile = "many" }      | ulimit must give nofile
            volumes = ["/data"]             | must be written source:target
            """)
    void aBadValueIsNamed(String setting, String complaint) {
        assertThatThrownBy(() -> request(config(job(setting)), LENIENT)).hasMessageContaining(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            privileged = true                                            | allow-privileged
            pid_mode = "host"                                            | allow-privileged
            network_mode = "container:another"                           | allow-privileged
            devices { host_path = "/dev/fuse" }                          | allow-privileged
            security_opt = ["apparmor=unconfined"]                       | allow-privileged
            cap_add = ["CAP_SYS_ADMIN"]                                  | allow-caps
            cap_add = ["all"]                                            | allow-caps
            runtime = "runc"                                             | allow-runtimes
            volumes = ["/etc:/host"]                                     | volumes-enabled
            volumes = ["../alloc/data:/data"]                            | volumes-enabled
            volumes = ["../..:/host"]                                    | volumes-enabled
            volumes = ["local/link/new:/host"]                           | volumes-enabled
            mounts = [{ type = "bind", source = "/etc", target = "/h" }] | volumes-enabled
            mounts = [{ source = "named", target = "/h" }]               | volumes-enabled
            """)
    void whatReachesTheHostNeedsTheOperatorsConsent(String setting, String consent) throws Exception {
        assertThatThrownBy(() -> request(config(job(setting)), STRICT))
                .hasMessageContaining("caravan.node.docker." + consent);
        assertThat(request(config(job(setting)), LENIENT).path("Image").asText())
                .isEqualTo("web:1");
    }

    @Test
    void theAllocationsOwnFilesNeedNoConsent() throws Exception {
        JsonNode host = request(
                        config(job("volumes = [\"local/new.conf:/etc/web.conf:ro\", \"../alloc:/data\"]")), STRICT)
                .path("HostConfig");

        assertThat(host.path("Binds").valueStream().map(JsonNode::asText))
                .contains(
                        folder.local() + "/new.conf:/etc/web.conf:ro",
                        folder.allocation().shared() + ":/data");
        assertThat(host.path("CapDrop")).hasToString("[\"NET_RAW\"]");
    }
}
