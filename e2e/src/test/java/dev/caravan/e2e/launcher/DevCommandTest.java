package dev.caravan.e2e.launcher;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.OtherUser;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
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
        assertKafkaIsForReadingOnly();
        assertConsulIsItsOwners(consulPort);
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

    private void assertKafkaIsForReadingOnly() throws Exception {
        Map<String, Object> anonymous =
                Map.of("bootstrap.servers", "127.0.0.1:" + port("kafka.main"), "enable.idempotence", false);
        try (var reader = new KafkaConsumer<>(anonymous, new StringDeserializer(), new StringDeserializer());
                var writer = new KafkaProducer<>(anonymous, new StringSerializer(), new StringSerializer());
                var admin = Admin.create(anonymous)) {
            reader.assign(List.of(new TopicPartition("cluster-events", 0)));
            reader.seekToBeginning(reader.assignment());
            eventually(() -> assertThat(reader.poll(Duration.ofSeconds(1)))
                    .anyMatch(it -> it.value().contains("hello")));
            assertThatThrownBy(writer.send(new ProducerRecord<>("plans", "{}"))::get)
                    .hasCauseInstanceOf(AuthorizationException.class);
            assertThatThrownBy(admin.deleteTopics(List.of("plans")).all()::get)
                    .hasCauseInstanceOf(AuthorizationException.class);
        }
    }

    private void assertConsulIsItsOwners(int port) throws Exception {
        var consul = new Http(URI.create("http://127.0.0.1:" + port));
        consul.call("PUT", "/v1/kv/word", "sesame");
        assertThat(consul.send("GET", "/v1/kv/word?raw", "").body()).isEqualTo("sesame");
        try (var servers = new Socket(InetAddress.getLoopbackAddress(), port("consul.server"))) {
            // This byte begins a call without TLS, for whose rest an open Consul would wait.
            servers.setSoTimeout((int) Lab.PATIENCE.toMillis());
            servers.getOutputStream().write(0);
            assertThat(servers.getInputStream().read()).isEqualTo(-1);
        }
        if (OtherUser.isAvailable()) {
            assertThat(OtherUser.request("GET", consul.base() + "/v1/health/service/hello", ""))
                    .contains("hello")
                    .endsWith("200");
            assertThat(OtherUser.request("GET", consul.base() + "/v1/kv/word?raw", ""))
                    .contains("Only root and")
                    .endsWith("403");
            assertThat(OtherUser.request("PUT", consul.base() + "/v1/catalog/register", ""))
                    .endsWith("403");
            assertThat(OtherUser.request("GET", consul.base() + "/v1/catalog/%2e%2e/kv/word?raw", ""))
                    .doesNotContain("sesame");
        }
    }

    private int port(String name) throws IOException {
        var ports = new Properties();
        ports.load(new StringReader(Files.readString(folder.resolve("data/ports.properties"))));
        return Integer.parseInt(ports.getProperty(name));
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
