package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A container request turns a task into the body of Docker's "create container". */
final class ContainerRequest {
    private static final long CFS_PERIOD_MICROS = 100_000;

    private final Launch launch;
    private final TaskConfig config;
    private final DockerSettings settings;
    private final ObjectNode body = Json.MAPPER.createObjectNode();
    private final ObjectNode host = body.putObject("HostConfig");

    private ContainerRequest(Launch launch, TaskConfig config, DockerSettings settings) {
        this.settings = settings;
        this.launch = launch;
        this.config = config;
    }

    /** @param coreMhz the speed of one core, by which a hard limit in MHz becomes a share of time */
    static ObjectNode of(
            Launch launch,
            TaskConfig config,
            DockerSettings settings,
            long coreMhz,
            PinnedSources pins,
            ContainerNetwork.HostGateway gateway)
            throws StartFailure, IOException {
        var request = new ContainerRequest(launch, config, settings);
        request.process();
        request.resources(coreMhz);
        request.logging();
        request.labels();
        new ContainerPrivileges(config, settings)
                .addTo(request.host, launch.id().allocation());
        new ContainerMounts(launch.folder(), launch.mounts(), config, settings, pins).addTo(request.host);
        new ContainerNetwork(launch, config).addTo(request.body, gateway);
        return request.body;
    }

    static void putAll(ObjectNode into, String name, Collection<String> values) {
        if (!values.isEmpty()) {
            values.forEach(into.withArrayProperty(name)::add);
        }
    }

    static void putAll(ObjectNode into, String name, Map<String, String> values) {
        if (!values.isEmpty()) {
            values.forEach(into.withObjectProperty(name)::put);
        }
    }

    static void put(ObjectNode into, String name, String value) {
        if (!value.isEmpty()) {
            into.put(name, value);
        }
    }

    private void put(String name, long value) {
        if (value != 0) {
            host.put(name, value);
        }
    }

    private void process() throws StartFailure {
        body.put("Image", ImageRequest.of(config, settings).image().written());
        String command = config.text("command");
        putAll(body, "Cmd", command.isEmpty() ? List.of() : List.of(command));
        putAll(body, "Cmd", config.texts("args"));
        putAll(body, "Entrypoint", config.texts("entrypoint"));
        launch.env().forEach((name, value) -> body.withArrayProperty("Env").add(name + "=" + value));
        put(body, "User", launch.user());
        put(body, "WorkingDir", config.text("work_dir"));
        // An engine that goes down stops its containers by these.
        put(body, "StopSignal", Objects.toString(launch.killSignal(), ""));
        if (launch.killTimeout().isPositive()) {
            body.put("StopTimeout", Math.ceilDiv(launch.killTimeout().toMillis(), 1000));
        }
        body.put("Tty", config.flag("tty")).put("OpenStdin", config.flag("interactive"));
        host.put("ReadonlyRootfs", config.flag("readonly_rootfs"));
        if (config.flag("init")) {
            host.put("Init", true);
        }
        for (TaskConfig block : config.blocks("healthchecks")) {
            if (block.flag("disable")) {
                body.putObject("Healthcheck").putArray("Test").add("NONE");
            }
        }
    }

    private void labels() throws StartFailure {
        putAll(body, "Labels", config.map("labels"));
        ObjectNode labels = body.withObjectProperty("Labels");
        labels.put(NomadLabel.ALLOC_ID.key(), launch.id().allocation().value());
        for (NomadLabel label : settings.extraLabels()) {
            put(labels, label.key(), label.valueFor(launch));
        }
        labels.put(Containers.TASK, launch.id().task())
                .put(Containers.RUN, Integer.toString(launch.id().number()));
    }

    private void resources(long coreMhz) throws StartFailure {
        long hardLimitMb = config.number("memory_hard_limit");
        long limitMb = hardLimitMb > 0 ? Math.max(hardLimitMb, launch.memoryLimitMb()) : launch.memoryLimitMb();
        put("Memory", limitMb << 20);
        put("MemorySwap", limitMb << 20);
        put("MemoryReservation", limitMb == launch.memoryMb() ? 0 : launch.memoryMb() << 20);
        put("CpuShares", Math.clamp(launch.cpuMhz(), 2, 262_144));
        long chosenPeriod = config.number("cpu_cfs_period");
        if (config.flag("cpu_hard_limit")) {
            long period = chosenPeriod > 0 ? chosenPeriod : CFS_PERIOD_MICROS;
            put("CpuPeriod", period);
            put("CpuQuota", Math.max(1000, period * launch.cpuMhz() / coreMhz));
        }
        put(host, "CpusetCpus", cores());
        put("PidsLimit", pidsLimit());
        put("ShmSize", config.number("shm_size"));
        put("OomScoreAdj", config.number("oom_score_adj"));
        putAll(host, "StorageOpt", config.map("storage_opt"));
        putAll(host, "Sysctls", config.map("sysctl"));
        for (var limit : config.map("ulimit").entrySet()) {
            if (!limit.getValue().matches("-?\\d{1,18}(:-?\\d{1,18})?")) {
                throw config.invalid("ulimit", "must give " + limit.getKey() + " as a number, or as soft:hard");
            }
            String[] ends = limit.getValue().split(":", -1);
            host.withArrayProperty("Ulimits")
                    .addObject()
                    .put("Name", limit.getKey())
                    .put("Soft", Long.parseLong(ends[0]))
                    .put("Hard", Long.parseLong(ends[ends.length - 1]));
        }
    }

    private String cores() throws StartFailure {
        String chosen = config.text("cpuset_cpus");
        if (!chosen.isEmpty() && !launch.cores().isEmpty()) {
            throw config.invalid("cpuset_cpus", "cannot be used with resources.cores");
        }
        return chosen.isEmpty() ? cpuset(launch.cores()) : chosen;
    }

    static String cpuset(List<Integer> cores) {
        return cores.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private long pidsLimit() throws StartFailure {
        long asked = config.number("pids_limit");
        long most = settings.pidsLimit();
        if (most > 0 && (asked < 0 || asked > most)) {
            throw config.invalid(
                    "pids_limit",
                    "is beyond the " + most + " of caravan.node.docker.pids-limit: ask for less, or raise that");
        }
        return asked == 0 ? most : asked;
    }

    private void logging() throws StartFailure {
        DockerSettings.Logging chosen = settings.logging();
        for (TaskConfig block : config.blocks("logging")) {
            String driver = block.text("driver");
            String type = block.text("type").isEmpty() ? driver : block.text("type");
            Map<String, String> options = block.map("config");
            if (!type.isEmpty() || !options.isEmpty()) {
                chosen = new DockerSettings.Logging(type.isEmpty() ? chosen.type() : type, options);
            }
        }
        putAll(host.putObject("LogConfig").put("Type", chosen.type()), "Config", chosen.options());
    }
}
