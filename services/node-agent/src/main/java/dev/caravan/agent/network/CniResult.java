package dev.caravan.agent.network;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.job.Dns;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A CNI result is what the plugins answer to ADD. */
final class CniResult {
    private CniResult() {}

    /** The first address of each family that is inside the namespace. */
    static NetworkStatus status(JsonNode result) {
        List<IpAddress> addresses = Stream.concat(
                        result.path("ips")
                                .valueStream()
                                .filter(ip -> isInside(result, ip))
                                .map(ip -> ip.path("address")),
                        // The form before version 0.3.0.
                        Stream.of(result.at("/ip4/ip"), result.at("/ip6/ip")))
                .flatMap(cidr -> IpAddress.tryParse(cidr.asText().replaceFirst("/.*", "")).stream())
                .filter(address -> !address.value().isLoopbackAddress())
                .toList();
        return new NetworkStatus(
                addresses.isEmpty() ? "" : CniPlugins.INTERFACE,
                addresses.stream().filter(it -> !it.isIpv6()).findFirst().orElse(null),
                addresses.stream().filter(IpAddress::isIpv6).findFirst().orElse(null));
    }

    /** Returns a result that holds just these addresses. */
    static JsonNode of(NetworkStatus status, String cniVersion) {
        ObjectNode result = Json.MAPPER.createObjectNode().put("cniVersion", cniVersion);
        Stream.of(status.address(), status.addressIpv6())
                .filter(Objects::nonNull)
                .forEach(address -> result.withArrayProperty("ips")
                        .addObject()
                        .put("version", address.isIpv6() ? "6" : "4")
                        .put("address", address + (address.isIpv6() ? "/128" : "/32")));
        return result;
    }

    static Optional<Dns> dns(JsonNode result) {
        JsonNode dns = result.path("dns");
        return Optional.of(
                        new Dns(texts(dns.path("nameservers")), texts(dns.path("search")), texts(dns.path("options"))))
                .filter(it -> !it.servers().isEmpty());
    }

    private static boolean isInside(JsonNode result, JsonNode ip) {
        JsonNode device = result.path("interfaces").path(ip.path("interface").asInt(-1));
        return device.isMissingNode() || !device.path("sandbox").asText().isEmpty();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
