package dev.caravan.cli.http;

import dev.caravan.cli.failure.CommandFailure;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** This class finds Consul by the variables that Consul's own command reads. */
public final class ConsulVariables {
    public static final String HELP =
            "%nConsul is found as its own command finds it: CONSUL_HTTP_ADDR, CONSUL_HTTP_TOKEN, CONSUL_CACERT and so on.";

    private ConsulVariables() {}

    public static HttpEndpoint endpoint(Map<String, String> environment) {
        boolean tls = Set.of("1", "true").contains(variable(environment, "CONSUL_HTTP_SSL"));
        boolean verify = !Set.of("0", "false").contains(variable(environment, "CONSUL_HTTP_SSL_VERIFY"));
        String address = variable(environment, "CONSUL_HTTP_ADDR");
        URI base = HttpEndpoint.address(
                address.isEmpty() ? "127.0.0.1:8500" : address, tls ? "https" : "http", "CONSUL_HTTP_ADDR");
        return HttpEndpoint.of(
                base, "X-Consul-Token", token(environment), new ClientTls(environment, "CONSUL_", verify));
    }

    private static String token(Map<String, String> environment) {
        String file = variable(environment, "CONSUL_HTTP_TOKEN_FILE");
        try {
            return file.isEmpty()
                    ? variable(environment, "CONSUL_HTTP_TOKEN")
                    : Files.readString(Path.of(file)).strip();
        } catch (IOException e) {
            throw new CommandFailure("CONSUL_HTTP_TOKEN_FILE: cannot read " + file + ".", e);
        }
    }

    private static String variable(Map<String, String> environment, String name) {
        return environment.getOrDefault(name, "").strip();
    }
}
