package dev.caravan.cli.jobfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.terminal.Terminal;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobReader;
import dev.caravan.jobspec.JobSource;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class CheckedJobFileTest {
    @Test
    void aWarningThatTheServerRepeatsIsShownOnce() {
        CheckedJobFile file = CheckedJobFile.of(JobSource.of("vm.hcl", """
        job "vm" {
          task "guest" { driver = "qemu" }
        }
        """));
        String repeated = JobReader.fromApiJson(file.json(), new JobContext("global", null))
                .warnings()
                .getFirst();
        var err = new StringWriter();

        file.warn(
                "2 warnings:\n\n* " + repeated + "\n* NodePool: has no nodes",
                new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), false));

        assertThat(err.toString().lines())
                .satisfiesExactly(
                        own -> assertThat(own).contains("vm.hcl:2:", "qemu"),
                        further -> assertThat(further).isEqualTo("warning: NodePool: has no nodes"));
    }
}
