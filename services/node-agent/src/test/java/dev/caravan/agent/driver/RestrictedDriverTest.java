package dev.caravan.agent.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.linux.LinuxPlatform;
import dev.caravan.agent.linux.ProcessConfigs;
import dev.caravan.model.driver.DriverType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestrictedDriverTest {
    private static final TaskRestrictions NONE = new TaskRestrictions(Set.of(), Set.of(), Set.of(), Set.of(), Set.of());

    @TempDir
    Path data;

    private LinuxPlatform linux;

    @BeforeEach
    void start() throws IOException {
        linux = new LinuxPlatform(data.resolve("run"), ProcessConfigs.defaults(true));
    }

    @AfterEach
    void stop() throws IOException {
        linux.close();
    }

    private Driver rawExec(TaskRestrictions restrictions) {
        return new RestrictedDriver(linux.drivers().getFirst(), restrictions);
    }

    @Test
    void aDeniedDriverStartsNothingAndKeepsWhatRuns() throws Exception {
        var earlier = new TestTask(rawExec(NONE), data, TestTask.shell("echo ready; exec sleep 600"));
        earlier.ready();
        Driver denied = rawExec(new TaskRestrictions(Set.of(), Set.of("raw_exec"), Set.of(), Set.of(), Set.of()));
        Driver unlisted = rawExec(new TaskRestrictions(Set.of("docker"), Set.of(), Set.of(), Set.of(), Set.of()));

        Run adopted = denied.adopt(earlier.launch).orElseThrow();
        assertThat(TestTask.ask(adopted, "echo alive")).isEqualTo("alive");
        TestTask.kill(adopted);
        assertThat(denied.probe().healthy()).isFalse();
        assertThat(unlisted.probe().healthDescription()).contains("allowed-drivers");
        assertThatThrownBy(new TestTask(denied, data, TestTask.shell("true"))::start)
                .hasMessageContaining("denied-drivers");
    }

    @Test
    void aDeniedUserIsRefusedInEverySpelling() throws Exception {
        var noRoot = new TaskRestrictions(Set.of(), Set.of(), Set.of("root"), Set.of("docker"), Set.of());
        for (String user : List.of("root", "0", "+00", "root:staff", "0:0", ":0")) {
            assertThatThrownBy(() -> noRoot.requireAllowed(DriverType.DOCKER, user))
                    .hasMessageContaining("denied-users");
        }
        noRoot.requireAllowed(DriverType.DOCKER, "1000:0");
        noRoot.requireAllowed(DriverType.RAW_EXEC, "root");
    }

    @Test
    void aTaskWithNoUserCountsAsTheDriversDefaultOne() throws Exception {
        Driver driver = rawExec(new TaskRestrictions(
                Set.of(), Set.of(), Set.of(System.getProperty("user.name")), Set.of("raw_exec"), Set.of()));

        assertThatThrownBy(new TestTask(driver, data, TestTask.shell("true"))::start)
                .hasMessageContaining("denied-users");
    }

    @Test
    void aDeniedVariableIsNotInherited() {
        assertThat(rawExec(NONE).inheritedVariables()).containsKey("PATH");
        assertThat(rawExec(new TaskRestrictions(Set.of(), Set.of(), Set.of(), Set.of(), Set.of("PATH")))
                        .inheritedVariables())
                .doesNotContainKey("PATH");
    }
}
