package dev.caravan.agent.linux;

import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.files.Owner;
import dev.caravan.agent.files.TaskFiles;
import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.DriverInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A process driver runs tasks as processes, each under a supervisor. */
record ProcessDriver(ProcessPlanner planner, SupervisorLauncher launcher, Cgroups cgroups) implements Driver {
    @Override
    public DriverType type() {
        return planner.type();
    }

    @Override
    public Map<String, String> inheritedVariables() {
        return type().hasOwnRoot() ? Map.of() : InheritedVariables.VARIABLES;
    }

    @Override
    public DriverInfo probe() {
        try {
            DriverInfo info = planner.probe();
            if (info.healthy()) {
                launcher.ensureRunning();
            }
            return info;
        } catch (IOException e) {
            return planner.healthUnless("The task supervisor, which needs Perl 5, cannot run: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return planner.healthUnless("The agent is stopping");
        }
    }

    @Override
    public Run start(Launch launch) throws StartFailure, InterruptedException {
        DriverInfo info = planner.probe();
        if (!info.healthy()) {
            throw StartFailure.permanent("the " + type() + " driver cannot run here: " + info.healthDescription());
        }
        var config = new TaskConfig(type(), launch.config());
        ProcessPlan plan = planner.plan(launch, config);
        config.reportUnread(launch);
        new TaskFiles(launch.folder(), type().isolation())
                .permitCommand(
                        plan.program().words().getFirst(),
                        plan.program().workDir(),
                        plan.account()
                                .map(it -> new Owner(
                                        (int) it.uid(),
                                        Integer.parseUnsignedInt(it.groups().getFirst())))
                                .orElse(Owner.AGENT));
        String run = ProcessPlan.nameOf(launch.id());
        try {
            var supervisor = Supervisor.start(launcher, run, plan.toStart());
            Optional<String> startError = supervisor.startError();
            if (startError.isPresent()) {
                forget(run, supervisor);
                throw StartFailure.permanent(startError.get());
            }
            return new ProcessRun(launcher, supervisor, launch.id(), plan.cgroup());
        } catch (IllegalArgumentException e) {
            throw StartFailure.permanent(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw StartFailure.retryable("cannot start the task: " + e.getMessage());
        }
    }

    @Override
    public Optional<Run> adopt(Launch launch) throws StartFailure {
        String run = ProcessPlan.nameOf(launch.id());
        try {
            return Supervisor.find(launcher, run)
                    .map(supervisor -> new ProcessRun(launcher, supervisor, launch.id(), cgroups.of(run)));
        } catch (IOException e) {
            throw StartFailure.retryable("cannot reach the task's supervisor: " + e.getMessage());
        }
    }

    @Override
    public Set<AllocId> owners() throws IOException {
        return Disk.list(launcher.folder(), "*.sock").stream()
                .map(claim -> new AllocId(claim.getFileName().toString().replaceFirst("\\..*", "")))
                .collect(Collectors.toSet());
    }

    @Override
    public void discard(AllocId allocation) throws IOException {
        for (Path claim : Disk.list(launcher.folder(), allocation + ".*.sock")) {
            String run = claim.getFileName().toString().replaceFirst("\\.sock$", "");
            Optional<Supervisor> found = Supervisor.find(launcher, run);
            if (found.isPresent()) {
                found.get().signal(Signal.KILL);
                if (found.get().awaitEnd().isEmpty()) {
                    ProcFs.killMarked(List.of("NOMAD_ALLOC_ID=" + allocation));
                }
                forget(run, found.get());
            }
        }
    }

    @Override
    public void tidy() throws IOException {
        cgroups.sweep(run -> Supervisor.isClaimed(launcher, run));
    }

    private void forget(String run, Supervisor supervisor) throws IOException {
        Optional<Cgroup> cgroup = cgroups.of(run);
        if (cgroup.isPresent()) {
            cgroup.get().remove();
        }
        supervisor.forget();
    }
}
