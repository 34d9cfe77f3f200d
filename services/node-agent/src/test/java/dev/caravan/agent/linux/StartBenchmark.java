package dev.caravan.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Needs;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.TestTask;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures the time from a driver's call to the task's first command, and the memory of the processes around a task.
 * The tasks stay, so later starts meet a busy node. It is no test of speed, and runs only with {@code -Dbenchmark=true}.
 */
@EnabledIfSystemProperty(named = "benchmark", matches = "true")
class StartBenchmark {
    private static final int TASKS = Integer.getInteger("tasks", 200);

    @Test
    void measure(@TempDir Path data) throws Exception {
        try (var linux = new LinuxPlatform(data.resolve("run"), ProcessConfigs.defaults(true))) {
            for (Driver driver : linux.drivers()) {
                if (!driver.type().name().equals("java")) {
                    Needs.driver(driver);
                    measure(linux, driver, data);
                }
            }
        }
    }

    private static void measure(LinuxPlatform linux, Driver driver, Path data) throws Exception {
        var tasks = new ArrayList<TestTask>();
        var runs = new ArrayList<Run>();
        var millis = new ArrayList<Double>();
        long helpersKb = 0;
        try {
            for (int count = 0; count < TASKS; count++) {
                var task = new TestTask(driver, data, TestTask.shell("date +%s%N; exec sleep 3600"));
                tasks.add(task);
                linux.addMemoryFolder(task.folder.secrets(), 1);
                Instant asked = Instant.now();
                runs.add(driver.start(task.launch));
                TestTask.eventually(() -> task.output().endsWith("\n"));
                Instant started =
                        Instant.EPOCH.plusNanos(Long.parseLong(task.output().strip()));
                millis.add(Duration.between(asked, started).toNanos() / 1e6);
            }
            String script = data.resolve("run/supervisor.pl").toRealPath().toString();
            helpersKb = ProcessHandle.allProcesses()
                    .filter(process ->
                            ProcFs.read("/proc/" + process.pid() + "/cmdline").contains(script))
                    .mapToLong(
                            process -> ProcFs.number(ProcFs.field("/proc/" + process.pid() + "/smaps_rollup", "Pss")))
                    .sum();
        } finally {
            for (Run run : runs) {
                TestTask.kill(run);
            }
            for (TestTask task : tasks) {
                linux.removeMemoryFolder(task.folder.secrets());
            }
        }
        assertThat(helpersKb).isPositive();
        List<Double> sorted = millis.stream().sorted().toList();
        System.out.printf(
                "%-8s %d tasks: start p50 %.1f ms, p99 %.1f ms; helpers %d kB (PSS) a task%n",
                driver.type().name(), TASKS, sorted.get(TASKS / 2), sorted.get(TASKS * 99 / 100), helpersKb / TASKS);
    }
}
