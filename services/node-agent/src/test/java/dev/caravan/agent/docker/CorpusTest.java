package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.caravan.agent.Jobs;
import dev.caravan.agent.driver.Capabilities;
import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.LaunchBuilder;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.agent.files.AllocFolder;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.json.Json;
import dev.caravan.model.node.Node;
import dev.caravan.workload.env.TaskEnvironment;
import dev.caravan.workload.env.TaskFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Turns the Docker tasks of public job files into container requests. None is sent anywhere: they name outside hosts. */
class CorpusTest {
    private static final Path CORPUS = Path.of("../../../shared/jobspecs/public");
    private static final String SUFFIX = ".expected.json";
    private static final DockerSettings CONSENTING = DockerConfigs.strict("")
            .withVolumesEnabled(true)
            .withAllowPrivileged(true)
            .withAllowCaps(Capabilities.ALL)
            .withAllowRuntimes(Set.of("runc", "nvidia", "runsc"));
    private static final Node NODE = Node.described(Jobs.NODE)
            .name("test")
            .datacenter("dc1")
            .address(Jobs.LOOPBACK)
            .attributes(Map.of(
                    "unique.network.ip-address",
                    "127.0.0.1",
                    "unique.hostname",
                    "test",
                    "cpu.arch",
                    "amd64",
                    "kernel.name",
                    "linux"))
            .build();

    @TempDir
    Path data;

    private final List<String> refused = new ArrayList<>();
    private final List<String> withoutEffect = new ArrayList<>();
    private final ObjectMapper lenient = Json.MAPPER.copy();
    private int tasks;

    CorpusTest() {
        // A parsed job leaves out what is empty.
        for (Class<?> type : List.of(List.class, Map.class, String.class)) {
            lenient.configOverride(type).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
        }
    }

    @Test
    void everyDockerTaskBecomesARequest() throws IOException {
        assumeTrue(Files.isDirectory(CORPUS), "needs the job files in ../shared/jobspecs/public");
        try (var files = Files.walk(CORPUS)) {
            for (Path file :
                    files.filter(it -> it.toString().endsWith(SUFFIX)).sorted().toList()) {
                convert(Path.of(file.toString().replace(SUFFIX, "")));
            }
        }

        System.out.printf(
                "%d Docker tasks, %d refused, %d settings without effect%n",
                tasks, refused.size(), withoutEffect.size());
        refused.forEach(System.out::println);
        withoutEffect.forEach(System.out::println);
        assertThat(tasks).isPositive();
        assertThat(refused)
                .as("only a task with no image may be refused")
                .allMatch(it -> it.endsWith("config image is required"));
        assertThat(withoutEffect)
                .as("only made-up addresses may be left out")
                .allMatch(it -> it.contains("not an IP address"));
    }

    private void convert(Path file) throws IOException {
        Path vars = Path.of(file + ".vars");
        JobSource source = JobSource.of("job", JobSource.decode("job", Files.readAllBytes(file)))
                .withVarFiles(
                        Files.exists(vars)
                                ? List.of(new JobSource.VarFile("vars", Files.readString(vars)))
                                : List.of());
        // Not validated: some of the files break rules that have nothing to do with Docker.
        Job job = lenient.readValue(JobFiles.parse(source).json(true), Job.class);
        for (TaskGroup group : job.taskGroups()) {
            for (Task task : group.tasks()) {
                if (task.driver().equals("docker")) {
                    convert(
                            CORPUS.relativize(file) + " > " + task.name(),
                            launch(job.withTaskGroups(List.of(group)), task));
                }
            }
        }
    }

    private void convert(String place, Launch launch) throws IOException {
        tasks++;
        var config = new TaskConfig(DriverType.DOCKER, launch.config());
        try {
            assertThat(ContainerRequest.of(
                                    launch, config, CONSENTING, 2000, DockerConfigs.unpinned(launch), Optional::empty)
                            .path("Image")
                            .asText())
                    .isNotEmpty();
            if (!config.unread().isEmpty()) {
                withoutEffect.add(place + ": " + config.unread());
            }
        } catch (StartFailure e) {
            refused.add(place + ": " + e.reason());
        }
    }

    private Launch launch(Job job, Task task) throws IOException {
        Allocation allocation = Jobs.place(job, Jobs.LOOPBACK);
        var folder = new AllocFolder(data.resolve(allocation.id().value()));
        folder.create(List.of("task"), false);
        var environment = TaskEnvironment.of(job, allocation, NODE, task, TaskFolders.ISOLATED);
        boolean ownNetwork = allocation.allocatedResources().shared().networks().stream()
                .anyMatch(it -> !it.mode().equals("host"));
        return LaunchBuilder.builder()
                .id(new RunId(allocation.id(), "task", 0))
                .config(environment.interpolateConfig(task.config()))
                .env(environment.variables())
                .user(task.user())
                .folder(folder.task("task"))
                .cpuMhz(task.resources().cpu())
                .memoryMb(task.resources().memoryMb())
                .memoryLimitMb(task.resources().memoryMb())
                .groupPorts(allocation.allocatedResources().shared().ports())
                .taskPorts(task.resources().networks().stream()
                        .flatMap(network -> network.ports().stream())
                        .map(port -> new AllocatedPort(port.label(), 20_000, port.to(), Jobs.LOOPBACK, "default"))
                        .toList())
                .groupNetwork(ownNetwork ? new GroupNetwork(data, "holder", "", null) : null)
                .progress(message -> withoutEffect.add(job.id() + " > " + task.name() + ": " + message))
                .build();
    }
}
