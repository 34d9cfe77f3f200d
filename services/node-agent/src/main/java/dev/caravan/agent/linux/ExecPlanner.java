package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.node.DriverInfo;
import java.util.List;
import java.util.Optional;

/** The exec planner plans a process with namespaces and a root of its own, limits, and no privileges. */
record ExecPlanner(DriverType type, ProcessSettings.Isolated settings, Cgroups cgroups) implements ProcessPlanner {
    private static final boolean MAY_ADMINISTER = ProcFs.mayAdminister();

    @Override
    public DriverInfo probe() {
        return healthUnless(
                MAY_ADMINISTER
                        ? cgroups.problem()
                        : "The agent must run as root, with CAP_SYS_ADMIN, to isolate tasks");
    }

    @Override
    public ProcessPlan plan(Launch launch, TaskConfig config) throws StartFailure, InterruptedException {
        return plan(launch, config, TaskProgram.command(config), List.of());
    }

    /** @param moreFolders of the host, which the program needs beside the system's */
    ProcessPlan plan(Launch launch, TaskConfig config, TaskProgram program, List<String> moreFolders)
            throws StartFailure, InterruptedException {
        String prefix = "caravan.node." + type.name();
        UserAccount account = UserAccount.named(launch.user().isEmpty() ? "nobody" : launch.user());
        if (account.uid() == 0) {
            throw StartFailure.permanent("the " + type + " driver does not run tasks as root: set another user");
        }
        account.requireAllowed(settings.denied(), prefix);
        return ProcessPlanBuilder.builder()
                .launch(launch)
                .program(program)
                .account(Optional.of(account))
                .withheld(config.texts("denied_envvars"))
                .cgroup(cgroups.of(ProcessPlan.nameOf(launch.id())))
                .operatorsCgroups(List.of())
                .isolation(Optional.of(ProcessIsolation.of(launch, config, settings, prefix, moreFolders)))
                .build();
    }
}
