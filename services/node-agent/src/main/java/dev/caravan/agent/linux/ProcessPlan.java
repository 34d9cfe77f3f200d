package dev.caravan.agent.linux;

import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.ResolverFiles;
import dev.caravan.agent.driver.RunId;
import dev.caravan.agent.files.LogWriter;
import dev.caravan.model.json.Digest;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A process plan says how a task becomes a process: as whom, where, and in which namespaces and cgroups.
 *
 * @param account nothing to stay the agent's user
 * @param withheld the names of variables that it must not get, which may hold stars, as in {@code AWS_*}
 * @param operatorsCgroups those that it joins in place of one of its own
 */
@RecordBuilder
record ProcessPlan(
        Launch launch,
        TaskProgram program,
        Optional<UserAccount> account,
        List<String> withheld,
        long oomScore,
        Optional<Cgroup> cgroup,
        List<Path> operatorsCgroups,
        Optional<ProcessIsolation> isolation) {
    private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    /** A task's name may hold anything and be long, so a file name gets its digest. */
    static String nameOf(RunId id) {
        return id.allocation() + "."
                + Digest.of(id.task().getBytes(StandardCharsets.UTF_8)).substring(0, 8) + "." + id.number();
    }

    /** Makes the cgroup and the files that the request refers to. */
    SupervisorRequest toStart() throws IOException {
        SupervisorRequest request = process();
        if (!launch.logs().disabled()) {
            request.add("log-folder", launch.folder().allocation().logs())
                    .add("log-name", launch.id().task())
                    .add("log-files", launch.logs().maxFiles())
                    .add("log-bytes", (long) launch.logs().maxFileSizeMb() << 20)
                    .add("log-line", LogWriter.LONGEST_WHOLE_LINE);
        }
        GroupNetwork network = launch.groupNetwork();
        if (network != null) {
            request.add("namespace", network.namespace());
            if (!network.hostname().isEmpty()) {
                request.add("hostname", network.hostname());
            }
        }
        ResolverFiles.forProcess(
                        launch, path -> isolation.map(it -> it.shows(path)).orElse(true))
                .ifPresent(folder -> request.add("overlay", folder));
        if (cgroup.isPresent()) {
            cgroup.get().create(launch);
            long most = isolation.map(ProcessIsolation::pidsLimit).orElse(0L);
            if (most > 0 && !cgroup.get().limitProcesses(most)) {
                launch.progress().accept("The task has no limit on processes: the agent cannot use the pids cgroup");
            }
        }
        if (!launch.cores().isEmpty() && cgroup.filter(Cgroup::canPin).isEmpty()) {
            launch.progress().accept("The task is not held to its cores: the agent cannot use the cpuset cgroup");
        }
        isolation.ifPresent(it -> it.addTo(request, launch, cgroup.orElseThrow()));
        return request;
    }

    private SupervisorRequest process() {
        Path root = isolation.isPresent() ? Path.of("/") : launch.folder().root();
        var request = new SupervisorRequest()
                .addAll("word", program.words())
                .addAll("search", List.of(root.resolve("local"), root))
                .add("cwd", program.workDir().isEmpty() ? root : program.workDir())
                .add("oom-score", oomScore)
                .addAll("cgroup", cgroup.map(Cgroup::folders).orElse(operatorsCgroups));
        environment().forEach((name, value) -> request.add("env", name + "=" + value));
        account.ifPresent(it -> request.add("uid", it.uid()).addAll("gid", it.groups()));
        isolation.ifPresent(it -> request.add("capabilities", it.capabilityMask()));
        return request;
    }

    private Map<String, String> environment() {
        var variables = new HashMap<>(Map.of("PATH", PATH));
        variables.putAll(program.variables());
        variables.putAll(launch.env());
        account.ifPresent(it -> Map.of("USER", it.name(), "LOGNAME", it.name(), "HOME", it.home())
                .forEach((name, value) -> {
                    // What the job sets stands; what only came from the agent describes the wrong user.
                    if (Objects.equals(variables.get(name), InheritedVariables.VARIABLES.get(name))
                            || !variables.containsKey(name)) {
                        variables.put(name, value);
                    }
                }));
        for (String name : withheld) {
            variables
                    .keySet()
                    .removeIf(Pattern.compile(Pattern.quote(name).replace("*", "\\E.*\\Q"))
                            .asMatchPredicate());
        }
        return variables;
    }
}
