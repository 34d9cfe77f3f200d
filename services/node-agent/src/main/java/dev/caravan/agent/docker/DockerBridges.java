package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.firewall.BridgedContainer;
import dev.caravan.agent.firewall.BridgedContainer.Published;
import dev.caravan.agent.firewall.BridgedContainer.Side;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.text.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** This class reads, from what the engine says of a container and its network, what the firewall must know of them. */
final class DockerBridges {
    private static final String OPTION = "com.docker.network.";

    private DockerBridges() {}

    /** @param name that of the container's network */
    static Optional<BridgedContainer> find(EngineClient engine, JsonNode container, String name) throws IOException {
        JsonNode endpoint = container.at("/NetworkSettings/Networks").path(name);
        String id = endpoint.path("NetworkID").asText();
        if (id.isEmpty() || !container.at("/State/Running").asBoolean()) {
            return Optional.empty();
        }
        return engine.find("/networks/" + id)
                .filter(network -> network.path("Driver").asText().equals("bridge"))
                .map(network -> describe(container, endpoint, network));
    }

    private static BridgedContainer describe(JsonNode container, JsonNode endpoint, JsonNode network) {
        JsonNode options = network.path("Options");
        return new BridgedContainer(
                container.at("/State/Pid").asLong(),
                network.path("Name").asText(),
                options.path(OPTION + "bridge.name")
                        .asText("br-" + Texts.cut(network.path("Id").asText(), 12)),
                network.path("Internal").asBoolean(),
                isOn(options, "bridge.enable_icc"),
                Stream.of("IPAddress", "GlobalIPv6Address")
                        .flatMap(member ->
                                IpAddress.tryParse(endpoint.path(member).asText()).stream())
                        .map(address -> new Side(address, masquerade(options, address), published(container, address)))
                        .toList());
    }

    private static String masquerade(JsonNode options, IpAddress address) {
        String family = address.isIpv6() ? "ipv6" : "ipv4";
        if (!isOn(options, "bridge.enable_ip_masquerade")
                || options.path(OPTION + "bridge.gateway_mode_" + family)
                        .asText()
                        .equals("routed")) {
            return "";
        }
        return IpAddress.tryParse(options.path(OPTION + "host_" + family).asText())
                .map(source -> "SNAT --to-source " + source)
                .orElse("MASQUERADE");
    }

    private static List<Published> published(JsonNode container, IpAddress address) {
        var ports = new ArrayList<Published>();
        container.at("/NetworkSettings/Ports").forEachEntry((name, bindings) -> {
            String[] inside = name.split("/", 2);
            for (JsonNode binding : bindings) {
                IpAddress.tryParse(binding.path("HostIp").asText())
                        .filter(host -> host.isIpv6() == address.isIpv6())
                        .ifPresent(host -> ports.add(new Published(
                                host, binding.path("HostPort").asInt(), inside[1], Integer.parseInt(inside[0]))));
            }
        });
        return ports;
    }

    /** These are Go's ways to write false. */
    private static boolean isOn(JsonNode options, String name) {
        return !options.path(OPTION + name).asText().matches("(?i)0|f|false");
    }
}
