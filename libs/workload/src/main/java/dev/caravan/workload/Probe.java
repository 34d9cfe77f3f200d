package dev.caravan.workload;

import dev.caravan.workload.address.Endpoint;
import dev.caravan.workload.env.TaskEnvironment;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A probe is what a check does, with its address resolved. */
public sealed interface Probe {
    record Tls(String serverName, boolean skipVerify) {}

    /** An empty {@code method} means GET. */
    record Http(URI url, String method, Map<String, List<String>> headers, String body, Tls tls) implements Probe {}

    record Tcp(Endpoint endpoint) implements Probe {}

    /** An empty {@code service} asks about the whole server. */
    record Grpc(Endpoint endpoint, String service, boolean useTls, Tls tls) implements Probe {}

    /** Follows the checks of another service on the same Consul agent. */
    record Alias(ServiceId service) implements Probe {}

    /** Never passes, and so keeps a registered service out of rotation. */
    record Withheld() implements Probe {}

    /**
     * The agent runs it inside {@code task} and feeds the result to a TTL check in Consul.
     *
     * @param written the command and its arguments, not interpolated: only the agent knows the task's folders
     */
    record Script(String task, List<String> written, Duration ttl) implements Probe {
        public List<String> commandLine(TaskEnvironment environment) {
            return environment.interpolate(written);
        }
    }
}
