package dev.caravan.agent.mesh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.model.format.Format;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Consul facts are what the mesh must know of the node's Consul agent.
 *
 * @param grpcPort -1 if it is off; likewise {@code grpcTlsPort}
 * @param connectionLimit how many HTTP connections it takes from one address; 0 for any number
 * @param envoyVersions those that it says it supports
 */
@Format("mesh-consul-facts")
record ConsulFacts(
        String version,
        boolean connect,
        boolean acls,
        int grpcPort,
        int grpcTlsPort,
        int connectionLimit,
        List<String> envoyVersions) {
    /**
     * This many connections are left to those who share the mesh's address. At most, templates take 32, the agent's
     * other calls 16 and consul-sync 16. The last 16 are for the rest of the machine.
     */
    private static final int LEFT_TO_OTHERS = 80;

    /** This is the newest Envoy that Consul's documentation lists for 1.7, which does not say so itself. */
    private static final String OLD_ENVOY = "1.13.1";

    private static final Pattern VERSION = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4}).*");

    /** Reads the answer to {@code /v1/agent/self}. */
    static ConsulFacts of(JsonNode self, boolean serversHaveConnect) {
        JsonNode config = self.path("DebugConfig");
        return new ConsulFacts(
                self.at("/Config/Version").asText(),
                config.path("ConnectEnabled").asBoolean() || serversHaveConnect,
                config.path("ACLsEnabled").asBoolean(),
                config.path("GRPCPort").asInt(-1),
                config.path("GRPCTLSPort").asInt(-1),
                config.path("HTTPMaxConnsPerClient").asInt(),
                self.at("/xDS/SupportedProxies/envoy")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList());
    }

    String envoyVersion() {
        return envoyVersions.stream()
                .max(Comparator.comparingLong(ConsulFacts::rank))
                .orElse(OLD_ENVOY);
    }

    /** Consul 1.10 brought version 3 of xDS, in its incremental form only. */
    boolean speaksXdsV3() {
        return rank(version) >= rank("1.10.0");
    }

    int connectionsForTheMesh() {
        return connectionLimit <= 0
                ? Integer.MAX_VALUE
                : connectionLimit - Math.min(LEFT_TO_OTHERS, connectionLimit / 2);
    }

    private static long rank(String version) {
        Matcher parts = VERSION.matcher(version);
        return parts.matches()
                ? Long.parseLong(parts.group(1)) << 32
                        | Long.parseLong(parts.group(2)) << 16
                        | Long.parseLong(parts.group(3))
                : 0;
    }
}
