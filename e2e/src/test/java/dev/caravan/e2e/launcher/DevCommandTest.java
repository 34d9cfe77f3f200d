package dev.caravan.e2e.launcher;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./caravan dev}, as a newcomer runs it, but on free ports. */
class DevCommandTest {
    private static final Pattern ADDRESS = Pattern.compile("answers at (http://\\S+)");

    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stopWhatStillRuns() throws InterruptedException {
        for (Process dev : started) {
            dev.destroy();
            dev.waitFor();
        }
    }

    @Test
    void runsTheExampleLeavesNoProcessAndKeepsItsData() throws Exception {
        int port = freePort();
        int consulPort = freePort();
        var api = new Http(URI.create("http://127.0.0.1:" + port));

        Process first = dev(port, consulPort, "examples/hello.json");
        assertExampleAnswers(first);
        JsonNode job = api.get("/v1/job/hello");
        assertStopsLeavingNothing(first);

        // The two examples are one job, so the second run finds it there already.
        Process second = dev(port, consulPort, "examples/hello.nomad.hcl");
        assertExampleAnswers(second);
        assertThat(api.get("/v1/job/hello").path("SubmitTime")).isEqualTo(job.path("SubmitTime"));
        assertStopsLeavingNothing(second);
    }

    @Test
    void aBusyPortGetsOneSentence() throws Exception {
        try (var busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Process dev = dev(freePort(), busy.getLocalPort(), "examples/hello.json");

            assertThat(dev.waitFor(Lab.PATIENCE)).isTrue();
            assertThat(dev.exitValue()).isOne();
            assertThat(output().lines().toList().getLast())
                    .startsWith("caravan: port " + busy.getLocalPort() + " is in use")
                    .contains("--consul-port");
        }
    }

    @Test
    void aBadJobFileIsRefusedBeforeAnythingStarts() throws Exception {
        Path file = Files.writeString(folder.resolve("bad.nomad.hcl"), "job \"bad\" {\n  tipe = \"batch\"\n}\n");

        Process dev = dev(freePort(), freePort(), file.toString());

        assertThat(dev.waitFor(Lab.PATIENCE)).isTrue();
        assertThat(dev.exitValue()).isOne();
        assertThat(output()).contains("bad.nomad.hcl:2", "tipe");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    private void assertExampleAnswers(Process dev) throws IOException {
        eventually(() -> assertThat(!dev.isAlive() || output().contains("Ctrl-C"))
                .as(output())
                .isTrue());
        Matcher address = ADDRESS.matcher(output());
        assertThat(address.find()).as(output()).isTrue();
        assertThat(new Http(URI.create(address.group(1))).send("GET", "/", "").body())
                .isEqualTo("Hello from hello.web[0]\n");
    }

    private void assertStopsLeavingNothing(Process dev) throws InterruptedException {
        List<ProcessHandle> processes = processes();
        assertThat(processes).anyMatch(process -> commandLine(process).contains("jwebserver"));

        dev.destroy();

        assertThat(dev.waitFor(Lab.PATIENCE)).isTrue();
        assertThat(processes).map(DevCommandTest::commandLine).allMatch(String::isEmpty);
        assertThat(processes()).isEmpty();
    }

    /** Parts, their children, supervisors and tasks all work somewhere in the data folder. */
    private List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses().filter(this::worksInFolder).toList();
    }

    private boolean worksInFolder(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                    .startsWith(folder);
        } catch (IOException _) {
            return commandLine(process).contains(folder.toString());
        }
    }

    private static String commandLine(ProcessHandle process) {
        return process.info().commandLine().orElse("");
    }

    private Process dev(int port, int consulPort, String jobFile) throws IOException {
        var builder = new ProcessBuilder(
                        "./caravan",
                        "dev",
                        "--data-dir=" + folder.resolve("data"),
                        "--port=" + port,
                        "--consul-port=" + consulPort,
                        jobFile)
                .directory(CaravanInstallation.current().home().toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().put("CARAVAN_NO_BUILD", "1");
        builder.environment().put("DOCKER_HOST", "unix://" + folder.resolve("no-docker.sock"));
        started.add(builder.start());
        return started.getLast();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
