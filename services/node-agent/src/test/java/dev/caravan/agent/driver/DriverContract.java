package dev.caravan.agent.driver;

import static dev.caravan.agent.driver.TestTask.ask;
import static dev.caravan.agent.driver.TestTask.eventually;
import static dev.caravan.agent.driver.TestTask.readUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every driver must do. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class DriverContract {
    protected static final String IDLE = "echo ready; exec sleep 600";
    private static final String CORES = "grep Cpus_allowed_list /proc/self/status | cut -f2";

    @TempDir
    protected Path data;

    protected abstract Driver driver();

    /** What its {@code config} needs beside a command. */
    protected String baseConfig() {
        return "";
    }

    /** Skips the test where the driver can set no limits. */
    protected void needsLimits() {}

    protected TestTask task(String config, String script) throws IOException {
        return new TestTask(driver(), data, baseConfig() + TestTask.shell(script) + config);
    }

    @Test
    void aTerminalHasASizeThatChangesAndTakesKeys() throws Exception {
        Run run = task("", IDLE).ready();
        String script = "[ -t 0 ] && [ -t 2 ] && echo terminal; read go; stty size; echo first; "
                + "until [ \"$(stty size)\" = '50 132' ]; do sleep 0.02; done; echo resized; cat > /dev/null; echo end >&2; exit 7";

        try (Command command = run.execInTerminal(List.of("/bin/sh", "-c", script), new WindowSize(30, 100))) {
            assertThat(readUntil(command.stdout(), "\n")).isEqualTo("terminal\r\n");
            command.stdin().write("go\n".getBytes(StandardCharsets.UTF_8));
            assertThat(readUntil(command.stdout(), "first")).isEqualTo("go\r\n30 100\r\nfirst");
            command.resize(new WindowSize(50, 132));
            assertThat(readUntil(command.stdout(), "resized")).endsWith("resized");
            command.stdin().close();
            assertThat(command.stdout()).hasContent("\r\nend\r\n");
            assertThat(command.exitCode()).isEqualTo(7);
        }
        TestTask.kill(run);
    }

    @Test
    void aCommandThatIsGivenUpEnds() throws Exception {
        Run run = task("", IDLE).ready();
        List<String> words = List.of("/bin/sh", "-c", "echo $$; exec sleep 600");

        for (Command command : List.of(run.exec(words), run.execInTerminal(words, WindowSize.DEFAULT))) {
            String pid = readUntil(command.stdout(), "\n").strip();
            assertThat(ask(run, "kill -0 " + pid + " && echo alive")).isEqualTo("alive");
            command.close();
            eventually(() -> !ask(run, "kill -0 " + pid + " && echo alive").equals("alive"));
        }
        TestTask.kill(run);
    }

    @Test
    void aCommandInAnAdoptedTaskGetsTheVariablesThatItStartedWith() throws Exception {
        TestTask task = task("", IDLE).with(it -> it.withEnv(Map.of("FROM_A_TEMPLATE", "grüße")));
        task.ready();

        Run adopted = driver().adopt(task.launch.withEnv(Map.of()).withConfig(Map.of()))
                .orElseThrow();

        assertThat(ask(adopted, "echo $FROM_A_TEMPLATE")).isEqualTo("grüße");
        TestTask.kill(adopted);
    }

    @Test
    void anOutOfMemoryKillSaysSoAndMemoryMaxIsTheLimit() throws Exception {
        needsLimits();
        String hungry = "exec dd if=/dev/zero of=/dev/null bs=40M count=1";

        Exit starved = task("", hungry)
                .with(it -> it.withMemoryMb(16).withMemoryLimitMb(24))
                .finish();
        Exit fed = task("", hungry)
                .with(it -> it.withMemoryMb(16).withMemoryLimitMb(80))
                .finish();

        assertThat(starved.cause()).isEqualTo(Exit.Cause.OUT_OF_MEMORY);
        assertThat(starved.describe()).contains("OOM Killed");
        assertThat(fed.isSuccess()).isTrue();
    }

    @Test
    void aReservedCoreIsItsTasksAloneUntilThatEnds() throws Exception {
        needsLimits();
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two cores");
        var cores = new SharedCores(2);
        String config = baseConfig() + TestTask.shell(IDLE);

        var shares = new TestTask(driver(), data, config);
        var reserves = new TestTask(driver(), data, config).with(it -> it.withCores(List.of(1)));
        Run sharing = cores.track(shares.launch, shares.ready());
        Run reserving = cores.track(reserves.launch, reserves.ready());

        assertThat(ask(reserving, CORES)).isEqualTo("1");
        assertThat(ask(sharing, CORES)).isEqualTo("0");
        TestTask.kill(reserving);
        eventually(() -> ask(sharing, CORES).equals("0-1"));
        TestTask.kill(sharing);
    }
}
