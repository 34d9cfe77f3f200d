package dev.caravan.agent.mesh.envoy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Consul's stats tags cut the names of clusters and listeners into labels, which its dashboards and its UI's metrics rely
 * on. Envoy takes an expression's first group out of a metric's name, and its second for the label's value.
 *
 * <p>A cluster is named {@code [HASH~][SUBSET.]SERVICE.NAMESPACE[.PARTITION].DATACENTER.internal.TRUST_DOMAIN.consul}, or
 * {@code SERVICE.NAMESPACE.PEER.external.TRUST_DOMAIN.consul} for a peer's service. An upstream's listener is named
 * {@code upstream.SERVICE[.NAMESPACE[.PARTITION]].DATACENTER}, or {@code upstream_peered.SERVICE[.NAMESPACE].PEER}.
 */
final class ConsulStatsTags {
    private static final String WORD = "[^.]+";
    private static final String DOT = "\\.";

    /** These are the labels that Consul had before 1.9, and still sets beside those under {@code destination}. */
    private static final List<String> OF_CLUSTERS = List.of(
            "custom_hash",
            "service_subset",
            "service",
            "namespace",
            "datacenter",
            "routing_type",
            "trust_domain",
            "target",
            "full_target");

    private ConsulStatsTags() {}

    /** Returns the expressions by the names of their labels. */
    static Map<String, String> expressions(boolean v3) {
        var tags = new LinkedHashMap<String, String>();
        OF_CLUSTERS.forEach(part -> tags.put("consul." + part, "^cluster" + DOT + cluster(part, v3)));
        if (v3) {
            Stream.concat(OF_CLUSTERS.stream(), Stream.of("partition"))
                    .forEach(part -> tags.put(
                            "consul.destination." + part,
                            "^cluster" + DOT + "(?:passthrough~)?" + cluster(part, true)));
            tags.put("consul.destination.peer", spelled("^cluster.(W.(?:W.)?(W).external.W.consul.)"));
            tags.put("consul.upstream.service", upstream("(?:_peered)?.((W)(?:.W)?(?:.W)?.W.)"));
            tags.put("consul.upstream.namespace", upstream("(?:_peered)?.(W(?:.(W))?(?:.W)?.W.)"));
            tags.put("consul.upstream.partition", upstream(".(W(?:.W)?(?:.(W))?.W.)"));
            tags.put("consul.upstream.datacenter", upstream(".(W(?:.W)?(?:.W)?.(W).)"));
            tags.put("consul.upstream.peer", upstream("_peered.(W(?:.W)?.(W).)"));
        }
        return tags;
    }

    private static String cluster(String wanted, boolean v3) {
        UnaryOperator<String> word = part -> part.equals(wanted) ? "(W)" : "W";
        String target = "(?:%s~)?(?:%s.)?%s.%s.%s%s"
                .formatted(
                        word.apply("custom_hash"),
                        word.apply("service_subset"),
                        word.apply("service"),
                        word.apply("namespace"),
                        v3 ? "(?:" + word.apply("partition") + ".)?" : "",
                        word.apply("datacenter"));
        // A peer's name stands where these two would, and must not be taken for them.
        boolean internalOnly = v3 && List.of("partition", "datacenter").contains(wanted);
        String full = (wanted.equals("target") ? "(" + target + ")" : target)
                + "." + (internalOnly ? "internal(?:-v1)?" : word.apply("routing_type"))
                + "." + word.apply("trust_domain");
        return spelled("(" + (wanted.equals("full_target") ? "(" + full + ")" : full) + ".consul.)");
    }

    private static String upstream(String rest) {
        return spelled("^(?:tcp|http).upstream" + rest);
    }

    /** In a shape, a dot is a dot and a W is any word. */
    private static String spelled(String shape) {
        return shape.replace(".", DOT).replace("W", WORD);
    }
}
