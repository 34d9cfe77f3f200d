package dev.caravan.agent.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.agent.Jobs;
import dev.caravan.agent.Needs;
import dev.caravan.agent.driver.Exit;
import dev.caravan.agent.driver.Run;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.driver.TestTask;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** This test stops an engine of its own, as a shutdown does. */
@Tag("docker")
class EngineRestartsTest {
    @TempDir
    Path data;

    private Process engine;
    private String socket;

    @BeforeEach
    void needsRootAndDocker() throws InterruptedException {
        Needs.docker();
        assumeTrue(System.getProperty("user.name").equals("root"), "needs root");
        socket = "unix://" + data.resolve("docker.sock");
    }

    @AfterEach
    void stopEngine() throws InterruptedException {
        if (engine != null) {
            engine.destroy();
            engine.waitFor();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "none"})
    void aContainerThatItsEngineStoppedHasNotSucceeded(String bridge) throws Exception {
        startEngine(bridge);
        Needs.docker("save", "-o", data.resolve("image.tar").toString(), Needs.IMAGE);
        Needs.docker("-H", socket, "load", "-i", data.resolve("image.tar").toString());
        var driver = new DockerDriver(
                new EngineClient(URI.create(socket)),
                DockerConfigs.strict(Needs.INFRA_IMAGE),
                Jobs.NODE,
                data.resolve("cursors"),
                1000,
                Optional.empty());
        String config = "image = \"" + Needs.IMAGE + "\"\n network_mode = \"none\"\n";
        TestTask task = new TestTask(driver, data, config + TestTask.shell("trap 'exit 0' USR1; " + Jobs.LOOP))
                .with(it ->
                        it.withKillSignal(Signal.named("USR1").orElseThrow()).withKillTimeout(Duration.ofMinutes(1)));
        Run run = task.ready();

        stopEngine();
        startEngine(bridge);

        assertThat(driver.adopt(task.launch).orElseThrow().exit()).isDone();
        Exit exit = TestTask.end(run);
        assertThat(exit.code()).as("the code after its own kill_signal").isZero();
        assertThat(exit.cause()).isEqualTo(Exit.Cause.INTERRUPTED);
        assertThat(new TestTask(driver, data, config + TestTask.shell("true"))
                        .finish()
                        .isSuccess())
                .isTrue();
    }

    /** The engine's bridge and mounts stay in namespaces of its own. */
    private void startEngine(String bridge) throws Exception {
        engine = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--mount",
                        "dockerd",
                        "--host=" + socket,
                        "--bridge=" + bridge,
                        "--iptables=false",
                        "--storage-driver=vfs",
                        "--data-root=" + data.resolve("engine"),
                        "--exec-root=" + data.resolve("x"),
                        "--pidfile=" + data.resolve("pid"),
                        "--containerd-namespace=" + data.getFileName())
                .redirectErrorStream(true)
                .redirectOutput(data.resolve("engine.log").toFile())
                .start();
        TestTask.eventually(() -> {
            assertThat(engine.isAlive())
                    .as(Files.readString(data.resolve("engine.log")))
                    .isTrue();
            return !Needs.docker("-H", socket, "network", "ls", "-q").isEmpty();
        });
    }
}
