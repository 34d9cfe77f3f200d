package dev.caravan.e2e.secure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.cli.cluster.CaravanInstallation;
import dev.caravan.cli.cluster.ClusterSpec;
import dev.caravan.cli.cluster.Folders;
import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.cli.cluster.Role;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.model.tls.Pem;
import dev.caravan.model.tls.ServiceTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A cluster of its own with every lock on: ACLs, mutual TLS between the services, SASL over TLS to Kafka, and a
 * PostgreSQL that takes only TLS. The shared one cannot be that, since its stores would have to be started anew.
 */
final class SecureCluster {
    record Ran(int status, String output) {}

    static final String ROOT = "2b778dd9-f5f1-4f29-b4b4-9a5fa948757a";
    static final String CLUSTER_TOKEN = "the-token-of-the-control-plane";
    static final String JOIN_TOKEN = "the-token-that-nodes-join-with";

    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"caravan\" password=\"sesame\"";

    final LocalCluster cluster;
    private final Path folder;

    SecureCluster() throws IOException {
        CaravanInstallation installation = CaravanInstallation.current();
        Path logs = installation.home().resolve("e2e/target/secure-logs");
        Folders.delete(logs);
        folder = Files.createTempDirectory("caravan-secure");
        cluster = new LocalCluster(new ClusterSpec(installation, folder, logs, Map.of(), null));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    static void needs(String program) {
        boolean found = Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(it -> Files.isExecutable(Path.of(it, program)));
        assertThat(found || !Lab.MUST_RUN_ALL).as("%s is on PATH", program).isTrue();
        assumeTrue(found, "needs " + program);
    }

    void start() throws IOException, InterruptedException {
        makeCertificates();
        securePostgres();
        secureKafka();
        configure(Part.SCHEDULER, Map.of("caravan.token", CLUSTER_TOKEN));
        configure(Part.CONSUL_SYNC, Map.of("caravan.token", CLUSTER_TOKEN));
        configureAgent(Part.NODE_AGENT, JOIN_TOKEN);
        configure(
                Part.JOB_API,
                Map.of(
                        "caravan.token",
                        CLUSTER_TOKEN,
                        "caravan.join-token",
                        JOIN_TOKEN,
                        "caravan.acl.enabled",
                        "true",
                        "caravan.acl.bootstrap-token",
                        ROOT,
                        "caravan.database.url",
                        "postgresql://127.0.0.1:" + cluster.port(Part.POSTGRES) + "/postgres?sslmode=verify-full",
                        "caravan.database.ca-file",
                        file("ca.pem")));
        cluster.start(Part.ALL, _ -> {});
    }

    /** Starts a further agent, or the same one again, with this as its {@code caravan.token}. */
    Part startAgent(int number, String token) throws IOException, InterruptedException {
        var agent = new Part(Role.NODE_AGENT, number);
        configureAgent(agent, token);
        cluster.start(agent);
        return agent;
    }

    /** Starts job-api again, with ACLs on or off. */
    void restartApi(boolean acls) throws IOException, InterruptedException {
        cluster.kill(Part.JOB_API);
        // Of two lines for one setting, the later counts.
        Files.writeString(
                cluster.spec().settings(Part.JOB_API), "caravan.acl.enabled=" + acls + "\n", StandardOpenOption.APPEND);
        cluster.start(Part.JOB_API);
    }

    /** Runs the {@code caravan} command. */
    Ran caravan(String token, String words) throws IOException, InterruptedException {
        String launcher =
                CaravanInstallation.current().home().resolve("caravan").toString();
        return run(
                token,
                Stream.concat(Stream.of(launcher), Stream.of(words.split(" ", -1)))
                        .toArray(String[]::new));
    }

    synchronized void close() {
        try {
            if (Files.exists(folder)) {
                cluster.shutDown();
                Folders.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    URI url(Part part) {
        return URI.create("https://127.0.0.1:" + cluster.port(part));
    }

    ServiceTls tls(boolean withCertificate) throws GeneralSecurityException {
        return new ServiceTls(
                withCertificate ? Optional.of(Pem.identity(pem("cert.pem"), pem("key.pem"))) : Optional.empty(),
                Optional.of(Pem.trust(List.of(pem("ca.pem")))),
                false);
    }

    Map<String, String> kafkaClient() {
        return Map.of(
                "bootstrap.servers",
                "127.0.0.1:" + cluster.port(Part.KAFKA),
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN + ";",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                file("ca.pem"));
    }

    String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    /** Runs a command as a user whose environment is set up for this cluster. */
    Ran run(String token, String... command) throws IOException, InterruptedException {
        Path output = Files.createTempFile(folder, "output", "");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "HOME", "JAVA_HOME"));
        builder.environment()
                .putAll(Map.of(
                        "NOMAD_ADDR", url(Part.JOB_API).toString(),
                        "NOMAD_CACERT", file("ca.pem"),
                        "NOMAD_CLIENT_CERT", file("cert.pem"),
                        "NOMAD_CLIENT_KEY", file("key.pem"),
                        "NOMAD_TOKEN", token,
                        "CHECKPOINT_DISABLE", "1",
                        "CARAVAN_NO_BUILD", "1"));
        Process process = builder.start();
        process.getOutputStream().close();
        if (!process.waitFor(Lab.PATIENCE)) {
            process.destroyForcibly().waitFor();
        }
        return new Ran(process.exitValue(), Files.readString(output));
    }

    /** The output of a command that must succeed. */
    String output(String token, String... command) throws IOException, InterruptedException {
        Ran ran = run(token, command);
        assertThat(ran.status())
                .as("%s: %s", String.join(" ", command), ran.output())
                .isZero();
        return ran.output();
    }

    private void makeCertificates() throws IOException, InterruptedException {
        String request = "openssl req -x509 -days 2 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256 ";
        output("", (request + "-subj /CN=authority -keyout ca-key.pem -out ca.pem").split(" ", -1));
        output(
                "",
                (request + "-subj /CN=caravan -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca-key.pem"
                                + " -addext basicConstraints=CA:false -addext subjectAltName=IP:127.0.0.1")
                        .split(" ", -1));
    }

    private void securePostgres() throws IOException, InterruptedException {
        cluster.start(Part.POSTGRES);
        cluster.stop(Part.POSTGRES);
        Path data = cluster.spec().data(Part.POSTGRES);
        Files.copy(folder.resolve("cert.pem"), data.resolve("server.crt"));
        Path key = Files.copy(folder.resolve("key.pem"), data.resolve("server.key"));
        Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
        Files.setAttribute(key, "unix:uid", Files.getAttribute(data, "unix:uid"));
        Files.writeString(data.resolve("postgresql.conf"), "ssl = on\n", StandardOpenOption.APPEND);
        Files.writeString(data.resolve("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
    }

    /** The dev broker's one listener is named PLAINTEXT, whatever it speaks. */
    private void secureKafka() throws IOException {
        String both = write(
                "kafka.pem",
                Files.readString(folder.resolve("key.pem")) + Files.readString(folder.resolve("cert.pem")));
        cluster.configure(
                Part.KAFKA,
                Map.of(
                        "listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:PLAINTEXT",
                        "inter.broker.listener.name", "PLAINTEXT",
                        "sasl.enabled.mechanisms", "PLAIN",
                        "sasl.mechanism.inter.broker.protocol", "PLAIN",
                        "listener.name.plaintext.plain.sasl.jaas.config", LOGIN + " user_caravan=\"sesame\";",
                        "ssl.keystore.type", "PEM",
                        "ssl.keystore.location", both,
                        "ssl.truststore.type", "PEM",
                        "ssl.truststore.location", file("ca.pem")));
    }

    private void configureAgent(Part agent, String token) throws IOException {
        configure(
                agent,
                Map.of(
                        "caravan.token",
                        token,
                        "caravan.node.docker.endpoint",
                        "unix://" + folder.resolve("no-docker.sock"),
                        "caravan.node.meta.role",
                        "salaries",
                        "caravan.node.cpu-total-mhz",
                        "10000"));
    }

    private void configure(Part service, Map<String, String> own) throws IOException {
        var all = new HashMap<>(own);
        kafkaClient().forEach((name, value) -> all.put("kafka." + name, value));
        all.put("caravan.api-url", url(Part.JOB_API).toString());
        all.put("caravan.tls.ca-file", file("ca.pem"));
        all.put("caravan.tls.cert-file", file("cert.pem"));
        all.put("caravan.tls.key-file", file("key.pem"));
        all.put("caravan.tls.verify-clients", "true");
        cluster.configure(service, all);
    }

    private String file(String name) {
        return folder.resolve(name).toString();
    }

    private Pem.File pem(String name) {
        return new Pem.File(name, folder.resolve(name));
    }
}
