package dev.caravan.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.driver.Mount;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.TestTask;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RawExecTest extends ProcessContract {
    RawExecTest() {
        super("raw_exec");
    }

    private void restartWith(ProcessSettings.RawExec raw) throws Exception {
        restartWith(new ProcessSettings(raw, ProcessConfigs.ISOLATED, ProcessConfigs.ISOLATED, Optional.empty()));
    }

    @Test
    void itIsOffUnlessEnabled() throws Exception {
        restartWith(ProcessConfigs.defaults(false));

        assertThat(driver().probe().healthy()).isFalse();
        assertThatThrownBy(task("", "true")::start).hasMessageContaining("caravan.node.raw-exec.enabled");
    }

    @Test
    void whatItCannotDoIsRefusedByName() throws Exception {
        var mount = new Mount(data, "/data", false, Mount.Propagation.PRIVATE, "");

        assertThatThrownBy(task("", "true").with(it -> it.withMounts(List.of(mount)))::start)
                .hasMessageContaining("volume_mount");
        assertThatThrownBy(task("oom_score_adj = -5", "true")::start).hasMessageContaining("oom_score_adj");
        assertThatThrownBy(
                        task("cgroup_v2_override = \"absent\"\n cgroup_v1_override = { pids = \"absent\" }", "true")
                                ::start)
                .hasMessageContaining("absent, which is not a cgroup");
    }

    @Test
    void theOperatorCanDenyUsersAndVariables() throws Exception {
        restartWith(new ProcessSettings.RawExec(true, ProcessConfigs.NOBODY_DENIED, List.of("AWS_*")));
        TestTask task = task(
                        "denied_envvars = [\"B\"]\n oom_score_adj = 700",
                        "echo $AWS_KEY$B$C; cat /proc/self/oom_score_adj")
                .with(it -> it.withEnv(Map.of("AWS_KEY", "a", "B", "b", "C", "c")));
        assertThat(task.lines()).containsExactly("c", "700");

        var denied = new ProcessSettings.Denied(IdRanges.parse("70000-70005, " + ProcFs.uid()), IdRanges.parse(""));
        restartWith(new ProcessSettings.RawExec(true, denied, List.of()));
        assertThatThrownBy(task("", "true")::start).hasMessageContaining("raw-exec.denied-host-uids");
        assertThatThrownBy(() -> IdRanges.parse("1,9-3")).hasMessageContaining("9-3");
    }

    @Test
    void usageCountsAGrandchild() throws Exception {
        String hog = "perl -e '$| = 1; $held = 1 x $ARGV[0]; print q(ready); sleep 600' 20000000";
        Run run = task("", "(" + hog + "; true); true").ready();

        assertThat(run.usage().residentBytes()).isGreaterThan(20_000_000);
    }

    @Test
    void whenEitherHelperIsKilledBothEndAndAreStartedAgain() throws Exception {
        for (int victim = 0; victim < 2; victim++) {
            TestTask.eventually(() -> driver().probe().healthy() && helpers().size() == 2);
            List<ProcessHandle> before = helpers();

            before.get(victim).destroyForcibly();

            TestTask.eventually(() -> helpers().stream().noneMatch(before::contains));
        }
        TestTask.eventually(() -> driver().probe().healthy() && helpers().size() == 2);
        assertThat(task("", "echo again").lines()).containsExactly("again");
    }

    /** The launcher and the process for chores, while no task runs. */
    private List<ProcessHandle> helpers() {
        String script = data.resolve("run/supervisor.pl").toString();
        return ProcessHandle.allProcesses()
                .filter(it -> ProcFs.read("/proc/" + it.pid() + "/cmdline").contains(script))
                .sorted()
                .toList();
    }

    @Test
    void aTaskCanJoinACgroupOfTheOperators() throws Exception {
        needsLimits();
        boolean unified = Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers"));
        String name = "caravan-test-" + data.getFileName();
        Path cgroup = Files.createDirectory(Path.of("/sys/fs/cgroup", unified ? "" : "pids", name));
        try {
            TestTask task = task(
                    "cgroup_v2_override = \"%s\"\n cgroup_v1_override = { pids = \"%s\" }".formatted(name, name),
                    "cat /proc/self/cgroup");

            assertThat(task.lines()).anyMatch(line -> line.endsWith(":/" + name));
            assertThat(task.events).singleElement().asString().endsWith(unified ? "v1_override" : "v2_override");
        } finally {
            Files.delete(cgroup);
        }
    }

    @Test
    void noChildOutlivesATaskEvenIfItHidesAndTheSupervisorIsKilled() throws Exception {
        needsLimits();
        TestTask task = task("", "env -i setsid sleep 600 & echo $! $PPID ready; exec sleep 600");
        Run run = task.ready();
        String[] pids = task.output().split(" ", -1);

        ProcessHandle.of(Long.parseLong(pids[1])).orElseThrow().destroyForcibly();

        assertThat(TestTask.end(run).remark()).contains("supervisor was killed");
        assertThat(ProcFs.read("/proc/" + pids[0] + "/cmdline")).isEmpty();
    }
}
