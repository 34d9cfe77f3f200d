package dev.caravan.agent.mesh.envoy;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An Envoy cluster is where a proxy sends one service's traffic.
 *
 * @param subset empty for all instances of the service
 * @param addresses each with its port, healthy or not
 */
public record EnvoyCluster(String name, String service, String subset, Set<String> addresses) {
    public static final String PATH = "/clusters";

    /** The answer comes from a task, so only this much of it is kept. */
    private static final int MOST_CLUSTERS = 200;

    private static final int MOST_ADDRESSES = 5_000;

    /** Reads the admin interface's text, and keeps the clusters of services in this datacenter. */
    public static List<EnvoyCluster> parse(Stream<String> lines, String datacenter) {
        Pattern form = Pattern.compile(
                "((?:[^.~]+~)?(?:([\\w-]+)\\.)?([\\w-]+)\\.default\\.%s\\.internal\\.[^.]+\\.consul)::(?:(.{1,47}:\\d+)::health_flags::)?.*"
                        .formatted(Pattern.quote(datacenter)));
        var clusters = new LinkedHashMap<String, EnvoyCluster>();
        int addresses = 0;
        for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
            Matcher line = form.matcher(each.next());
            if (!line.matches() || (clusters.size() == MOST_CLUSTERS && !clusters.containsKey(line.group(1)))) {
                continue;
            }
            EnvoyCluster cluster = clusters.computeIfAbsent(
                    line.group(1),
                    name -> new EnvoyCluster(
                            name, line.group(3), Objects.toString(line.group(2), ""), new TreeSet<>()));
            if (line.group(4) != null && cluster.addresses().add(line.group(4)) && ++addresses > MOST_ADDRESSES) {
                return List.of();
            }
        }
        return List.copyOf(clusters.values());
    }
}
