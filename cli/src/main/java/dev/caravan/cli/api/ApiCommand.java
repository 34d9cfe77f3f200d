package dev.caravan.cli.api;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.cli.http.ClientTls;
import dev.caravan.cli.http.HttpEndpoint;
import dev.caravan.cli.terminal.Terminal;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An API command calls job-api. The token is not among its options, so that it stays out of process lists. */
public abstract class ApiCommand {
    protected final Terminal terminal = Terminal.system();

    @Option(
            names = {"--address", "-address"},
            paramLabel = "URL",
            description = "The API. Default: NOMAD_ADDR, or else http://127.0.0.1:4646.")
    @Nullable
    String address;

    @Option(
            names = {"--namespace", "-namespace"},
            paramLabel = "NAME",
            description = "The namespace. Default: NOMAD_NAMESPACE, or else default.")
    @Nullable
    String namespace;

    protected final ApiClient connect() {
        Map<String, String> environment = System.getenv();
        URI base = address != null
                ? HttpEndpoint.address(address, "http", "--address")
                : HttpEndpoint.address(variable("NOMAD_ADDR", "127.0.0.1:4646"), "http", "NOMAD_ADDR");
        boolean verify = !Set.of("1", "true").contains(variable("NOMAD_SKIP_VERIFY", ""));
        HttpEndpoint endpoint = HttpEndpoint.of(
                base, "X-Nomad-Token", variable("NOMAD_TOKEN", ""), new ClientTls(environment, "NOMAD_", verify));
        return new ApiClient(endpoint, namespace != null ? namespace : variable("NOMAD_NAMESPACE", "default"));
    }

    protected final boolean namesNamespace() {
        return namespace != null;
    }

    /** A job that names its namespace goes there, whatever the environment says. The option may not contradict it. */
    protected final ApiClient connectFor(Optional<String> jobNamespace) {
        if (namespace != null && jobNamespace.isPresent() && !jobNamespace.get().equals(namespace)) {
            throw new CommandFailure("the job names the namespace \"%s\", but --namespace says \"%s\"."
                    .formatted(jobNamespace.get(), namespace));
        }
        ApiClient api = connect();
        return jobNamespace.map(api::in).orElse(api);
    }

    private static String variable(String name, String fallback) {
        String value = System.getenv().getOrDefault(name, "").strip();
        return value.isEmpty() ? fallback : value;
    }
}
