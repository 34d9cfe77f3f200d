package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.node.DriverInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The raw_exec planner plans a plain process of the host. It has limits where the agent may make cgroups. */
record RawExecPlanner(ProcessSettings.RawExec settings, Cgroups cgroups) implements ProcessPlanner {
    private static final long UID = ProcFs.uid();
    private static final int HIGHEST_OOM_SCORE = 1000;

    @Override
    public DriverType type() {
        return DriverType.RAW_EXEC;
    }

    @Override
    public DriverInfo probe() {
        return healthUnless(settings.enabled() ? "" : "Disabled; set caravan.node.raw-exec.enabled to allow it");
    }

    @Override
    public ProcessPlan plan(Launch launch, TaskConfig config) throws StartFailure, InterruptedException {
        if (!launch.mounts().isEmpty()) {
            throw StartFailure.permanent(
                    "volume_mount cannot be used with the raw_exec driver, whose tasks see the host's own files");
        }
        long oomScore = config.number("oom_score_adj");
        if (oomScore < 0 || oomScore > HIGHEST_OOM_SCORE) {
            throw config.invalid("oom_score_adj", "must be from 0 to " + HIGHEST_OOM_SCORE);
        }
        List<Path> operators = operatorsCgroups(launch, config);
        return ProcessPlanBuilder.builder()
                .launch(launch)
                .program(TaskProgram.command(config))
                .account(account(launch.user()))
                .withheld(Stream.concat(settings.deniedVariables().stream(), config.texts("denied_envvars").stream())
                        .toList())
                .oomScore(oomScore)
                .cgroup(operators.isEmpty() ? cgroups.of(ProcessPlan.nameOf(launch.id())) : Optional.empty())
                .operatorsCgroups(operators)
                .isolation(Optional.empty())
                .build();
    }

    /** Nothing if the task stays the agent's user. */
    private Optional<UserAccount> account(String user) throws StartFailure, InterruptedException {
        if (user.isEmpty()) {
            UserAccount.agent().requireAllowed(settings.denied(), "caravan.node.raw-exec");
            return Optional.empty();
        }
        UserAccount account = UserAccount.named(user);
        account.requireAllowed(settings.denied(), "caravan.node.raw-exec");
        if (UID != 0 && account.uid() != UID) {
            throw StartFailure.permanent("the agent must run as root to start a task as user \"" + user + "\"");
        }
        return UID == 0 ? Optional.of(account) : Optional.empty();
    }

    /** A job may carry the override for both versions. Only the machine's is read, so the other is reported. */
    private List<Path> operatorsCgroups(Launch launch, TaskConfig config) throws StartFailure {
        String key = "cgroup_v" + cgroups.version() + "_override";
        Map<String, String> written = cgroups.version().equals("1") ? config.map(key) : Map.of("", config.text(key));
        var folders = new ArrayList<Path>();
        for (var each : written.entrySet()) {
            if (each.getValue().isEmpty()) {
                continue;
            }
            Path folder = cgroups.ofOperator(each.getKey(), each.getValue());
            if (!cgroups.exists(folder)) {
                throw config.invalid(key, "names " + folder + ", which is not a cgroup of this node");
            }
            folders.add(folder);
        }
        if (!folders.isEmpty() && !launch.cores().isEmpty()) {
            throw config.invalid(key, "cannot be used with resources.cores");
        }
        return folders;
    }
}
