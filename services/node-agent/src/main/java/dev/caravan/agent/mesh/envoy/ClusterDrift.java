package dev.caravan.agent.mesh.envoy;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cluster drift is how one of Envoy's clusters has come to differ from Consul's catalog. The two may rightly differ from
 * the start, as behind a gateway or with an overridden cluster, so only a change from what they once agreed on counts.
 *
 * @param confirmed the addresses that the cluster has, and that the catalog has had at the same time
 * @param mirrors whether the cluster, which is of no subset, has once had exactly the catalog's addresses
 * @param differences in words
 */
public record ClusterDrift(Set<String> confirmed, boolean mirrors, List<String> differences) {
    public static final ClusterDrift NONE = new ClusterDrift(Set.of(), false, List.of());

    public ClusterDrift next(EnvoyCluster cluster, Set<String> catalog) {
        Set<String> stillConfirmed = cluster.addresses().stream()
                .filter(address -> confirmed.contains(address) || catalog.contains(address))
                .collect(Collectors.toSet());
        boolean isMirror =
                mirrors || (cluster.subset().isEmpty() && cluster.addresses().equals(catalog));
        Stream<String> gone = stillConfirmed.stream()
                .filter(address -> !catalog.contains(address))
                .sorted()
                .map(address ->
                        "it still has %s for %s, which Consul no longer lists".formatted(address, cluster.service()));
        Stream<String> lacking = catalog.stream()
                .filter(address -> isMirror && !cluster.addresses().contains(address))
                .sorted()
                .map(address -> "it lacks %s for %s, which Consul lists".formatted(address, cluster.service()));
        return new ClusterDrift(
                stillConfirmed, isMirror, Stream.concat(gone, lacking).toList());
    }
}
