package dev.caravan.agent.mesh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalog addresses are where Consul says that a service's instances are. A node's proxies share each answer. */
final class CatalogAddresses {
    private record Answer(Instant asked, CompletableFuture<Optional<Set<String>>> addresses) {}

    private final ConsulAgentClient consul;
    private final Duration life;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    CatalogAddresses(ConsulAgentClient consul, Duration life) {
        this.consul = consul;
        this.life = life;
    }

    /**
     * Returns nothing while Consul cannot say.
     *
     * @param inMesh whether to list the service's sidecars and gateways, or the instances behind those
     */
    Optional<Set<String>> of(String service, boolean inMesh) throws InterruptedException {
        var mine = new Answer(Instant.now(), new CompletableFuture<>());
        answers.values().removeIf(it -> it.asked().plus(life).isBefore(mine.asked()));
        // Any server may answer, but not one that has lost its leader.
        String path = "/v1/catalog/" + (inMesh ? "connect/" : "service/") + service + "?max_stale=2s";
        Answer shared = answers.putIfAbsent(path, mine);
        if (shared != null) {
            return shared.addresses().join();
        }
        try {
            mine.addresses()
                    .complete(Optional.of(consul.get(path)
                            .valueStream()
                            .flatMap(CatalogAddresses::address)
                            .collect(Collectors.toUnmodifiableSet())));
            return mine.addresses().join();
        } catch (IOException away) {
            return Optional.empty();
        } finally {
            mine.addresses().complete(Optional.empty());
        }
    }

    /** Consul sends Envoy no host name as an endpoint. */
    private static Stream<String> address(JsonNode instance) {
        String own = instance.path("ServiceAddress").asText();
        return IpAddress.tryParse(own.isEmpty() ? instance.path("Address").asText() : own).stream()
                .map(address -> address.withPort(instance.path("ServicePort").asInt()));
    }
}
