package dev.caravan.cli.leftovers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.failure.CommandFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real server and a real client agent, on two loopback addresses, that ask for a client certificate and a token. */
final class SecureConsul implements AutoCloseable {
    static final String TOKEN = "b1gs33cr3t";

    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(12_000, 19_000));

    private final Path folder;
    private final int httpsPort = freePort();
    private final int serfPort = freePort();
    private final Map<String, Process> agents = new LinkedHashMap<>();

    SecureConsul(Path folder) {
        this.folder = folder;
    }

    void start() throws Exception {
        for (String command : List.of("tls ca create", "tls cert create -server", "tls cert create -cli")) {
            assertThat(consul("tls.log", command.split(" ")).waitFor())
                    .as(command)
                    .isZero();
        }
        agent("oak", "127.0.0.1", "server = true bootstrap = true performance { raft_multiplier = 1 }");
        try {
            eventually(() -> {
                keepClientRunning();
                return passingChecks() == 2 && client().nodeName().equals("elm");
            });
        } catch (AssertionError e) {
            throw new AssertionError("Consul did not start:\n" + log("oak") + log("elm"), e);
        }
    }

    /** On a busy machine, a client of Consul 1.7 with ACLs panics in about one start of twenty. */
    private void keepClientRunning() throws IOException {
        Process client = agents.get("elm");
        if (client == null || !client.isAlive()) {
            agent("elm", "127.0.0.2", "retry_join = [\"127.0.0.1:" + serfPort + "\"] retry_interval = \"200ms\"");
        }
    }

    private long passingChecks() {
        return server().checks().stream()
                .filter(check -> check.status().equals("passing"))
                .count();
    }

    private String log(String agent) throws IOException {
        return Files.readString(folder.resolve(agent + ".log"));
    }

    /** The name in the certificate is not the address, so every test also covers CONSUL_TLS_SERVER_NAME. */
    Map<String, String> environment() {
        return new HashMap<>(Map.of(
                "CONSUL_HTTP_ADDR",
                "127.0.0.1:" + httpsPort,
                "CONSUL_HTTP_SSL",
                "true",
                "CONSUL_HTTP_TOKEN",
                TOKEN,
                "CONSUL_TLS_SERVER_NAME",
                "server.dc1.consul",
                "CONSUL_CACERT",
                folder.resolve("consul-agent-ca.pem").toString(),
                "CONSUL_CLIENT_CERT",
                folder.resolve("dc1-cli-consul-0.pem").toString(),
                "CONSUL_CLIENT_KEY",
                folder.resolve("dc1-cli-consul-0-key.pem").toString()));
    }

    ConsulCatalogClient server() {
        return ConsulCatalogClient.from(environment());
    }

    ConsulCatalogClient client() {
        return server().at("127.0.0.2:" + httpsPort);
    }

    static void eventually(Callable<Boolean> condition) throws Exception {
        CommandFailure last = null;
        for (int attempt = 0; attempt < 600; attempt++) {
            try {
                if (condition.call()) {
                    return;
                }
            } catch (CommandFailure failure) {
                last = failure;
            }
            Thread.sleep(100);
        }
        throw new AssertionError("the condition never held", last);
    }

    @Override
    public void close() {
        agents.values().forEach(agent -> agent.destroyForcibly().onExit().join());
    }

    private void agent(String name, String address, String role) throws IOException {
        String config = """
                node_name = "%1$s" data_dir = "%1$s" bind_addr = "%2$s" client_addr = "%2$s" disable_update_check = true
                ports { https = %3$d serf_lan = %4$d server = %5$d http = -1 dns = -1 serf_wan = -1 }
                ca_file = "consul-agent-ca.pem" cert_file = "dc1-server-consul-0.pem" key_file = "dc1-server-consul-0-key.pem"
                verify_incoming_https = true
                primary_datacenter = "dc1"
                acl { enabled = true default_policy = "deny" tokens { master = "%6$s" agent = "%6$s" } }
                """.formatted(name, address, httpsPort, serfPort, freePort(), TOKEN);
        agents.put(name, consul(name + ".log", "agent", "-hcl", config + role));
    }

    private Process consul(String log, String... arguments) throws IOException {
        return new ProcessBuilder(
                        Stream.concat(Stream.of("consul"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(log).toFile())
                .start();
    }

    /** From below the ephemeral range, where no outgoing connection takes the port before Consul has bound it. */
    private static int freePort() {
        while (true) {
            try (var socket = new ServerSocket(NEXT_PORT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                if (NEXT_PORT.get() >= 20_000) {
                    throw new UncheckedIOException(taken);
                }
            }
        }
    }
}
