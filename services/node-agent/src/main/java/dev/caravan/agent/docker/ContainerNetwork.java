package dev.caravan.agent.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.driver.GroupNetwork;
import dev.caravan.agent.driver.Launch;
import dev.caravan.agent.driver.ResolverFiles;
import dev.caravan.agent.driver.StartFailure;
import dev.caravan.agent.driver.TaskConfig;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.format.Format;
import dev.caravan.model.job.Dns;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A container network is what is asked of Docker for a container's network, and what is found once it runs. */
record ContainerNetwork(Launch launch, TaskConfig config) {
    /** These go with the container as a label, since an agent that adopts it may no longer be able to work them out. */
    @Format("docker-network-label")
    record SavedChoices(boolean advertiseIpv6, Map<String, Integer> portMap) {
        static final SavedChoices NONE = new SavedChoices(false, Map.of());
    }

    /** The host gateway is the address of the engine's default bridge, if it has one. */
    interface HostGateway {
        Optional<IpAddress> address() throws IOException;
    }

    private static final String CHOICES_LABEL = "dev.caravan.network";

    void addTo(ObjectNode body, HostGateway gateway) throws StartFailure, IOException {
        ObjectNode host = body.withObjectProperty("HostConfig");
        String mode = mode();
        ContainerRequest.put(host, "NetworkMode", mode);
        var choices = new SavedChoices(config.flag("advertise_ipv6_address"), portMap());
        body.withObjectProperty("Labels").put(CHOICES_LABEL, Json.text(choices));
        for (String server : config.texts("dns_servers")) {
            // Often a node's meta key that is not set. New engines would refuse the whole container.
            if (!isAddress(server)) {
                launch.progress()
                        .accept("Left out of config dns_servers, as it is not an IP address: \"" + server + "\"");
            }
        }
        Map<AllocatedPort, Integer> ports = published();
        GroupNetwork group = launch.groupNetwork();
        if (group != null && kind(mode) == DriverNetwork.Kind.GROUP) {
            // Docker refuses these settings for a container that joins another's network, so they go in as files.
            ArrayNode binds = host.withArrayProperty("Binds");
            Path hosts = ResolverFiles.hosts(launch, group, extraHosts(gateway));
            if (!isMounted(host, "/etc/hosts")) {
                binds.add(hosts + ":/etc/hosts");
            }
            if (!dns().equals(new Dns(List.of(), List.of(), List.of())) && !isMounted(host, "/etc/resolv.conf")) {
                binds.add(ResolverFiles.resolvConf(launch, dns()) + ":/etc/resolv.conf");
            }
            return;
        }
        ContainerRequest.put(body, "Hostname", config.text("hostname"));
        ContainerRequest.putAll(host, "ExtraHosts", config.texts("extra_hosts"));
        ContainerRequest.putAll(host, "Dns", dns().servers());
        ContainerRequest.putAll(host, "DnsSearch", dns().searches());
        ContainerRequest.putAll(host, "DnsOptions", dns().options());
        if (kind(mode) == DriverNetwork.Kind.DEFAULT_BRIDGE || kind(mode) == DriverNetwork.Kind.USER_DEFINED) {
            ports.forEach((port, inside) -> publish(body, port, inside));
            endpoint(body, mode.isEmpty() ? "bridge" : mode);
        }
    }

    DriverNetwork found(JsonNode container) {
        String mode = container.at("/HostConfig/NetworkMode").asText();
        String label = Containers.label(container, CHOICES_LABEL);
        SavedChoices choices = label.isEmpty() ? SavedChoices.NONE : Json.read(label, SavedChoices.class);
        var joined = joined(container);
        return new DriverNetwork(
                kind(mode),
                joined.map(Map.Entry::getKey).orElse(mode),
                joined.flatMap(it -> IpAddress.tryParse(
                                it.getValue().path("IPAddress").asText()))
                        .orElse(null),
                joined.flatMap(it -> IpAddress.tryParse(
                                it.getValue().path("GlobalIPv6Address").asText()))
                        .orElse(null),
                choices.advertiseIpv6(),
                choices.portMap(),
                container.at("/NetworkSettings/Ports").findValuesAsText("HostPort").stream()
                        // A routed network publishes a port on the container's own address, and none of the node's.
                        .filter(port -> !port.isEmpty())
                        .map(Integer::valueOf)
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Returns the lines of a hosts file that Docker would make of {@code extra_hosts}. */
    private List<String> extraHosts(HostGateway gateway) throws StartFailure, IOException {
        var lines = new ArrayList<String>();
        for (String entry : config.texts("extra_hosts")) {
            String[] parts = entry.split("[:=]", 2);
            String written = parts.length < 2 ? "" : parts[1].replaceFirst("^\\[(.*)]$", "$1");
            IpAddress address = written.equals("host-gateway")
                    ? gateway.address()
                            .orElseThrow(
                                    () -> config.invalid(
                                            "extra_hosts",
                                            "uses host-gateway, but Docker has no default bridge: use ${attr.unique.network.ip-address}"))
                    : IpAddress.tryParse(written)
                            .orElseThrow(() -> config.invalid(
                                    "extra_hosts",
                                    "must be written name:address or name:host-gateway, which \"" + entry
                                            + "\" is not"));
            lines.add(address + " " + parts[0]);
        }
        return lines;
    }

    /** A file that the job mounts itself wins, as it does over the engine's own. */
    private static boolean isMounted(ObjectNode host, String target) {
        return host.path("Binds").valueStream().anyMatch(bind -> (bind.asText() + ":").contains(":" + target + ":"))
                || host.path("Mounts").findValuesAsText("Target").contains(target);
    }

    /** Returns the container's network by its name, under which it is listed even if the job names it by its id. */
    static Optional<Map.Entry<String, JsonNode>> joined(JsonNode container) {
        String mode = container.at("/HostConfig/NetworkMode").asText();
        JsonNode networks = container.at("/NetworkSettings/Networks");
        return networks.has(mode)
                ? Optional.of(Map.entry(mode, networks.path(mode)))
                : networks.propertyStream().findFirst();
    }

    private String mode() throws StartFailure {
        String chosen = config.text("network_mode");
        return chosen.isEmpty() ? groupMode() : chosen;
    }

    private String groupMode() {
        return launch.groupNetwork() == null
                ? ""
                : "container:" + launch.groupNetwork().container();
    }

    private DriverNetwork.Kind kind(String mode) {
        return switch (mode) {
            case "", "default", "bridge" -> DriverNetwork.Kind.DEFAULT_BRIDGE;
            case "host" -> DriverNetwork.Kind.HOST;
            case "none" -> DriverNetwork.Kind.NONE;
            case String _ when mode.equals(groupMode()) -> DriverNetwork.Kind.GROUP;
            case String _ when mode.startsWith("container:") -> DriverNetwork.Kind.NONE;
            default -> DriverNetwork.Kind.USER_DEFINED;
        };
    }

    /** The task's own settings win over the group's. */
    private Dns dns() throws StartFailure {
        Dns group = Objects.requireNonNullElse(launch.dns(), new Dns(List.of(), List.of(), List.of()));
        List<String> servers = config.texts("dns_servers").stream()
                .filter(ContainerNetwork::isAddress)
                .toList();
        return new Dns(
                servers.isEmpty() ? group.servers() : servers,
                either("dns_search_domains", group.searches()),
                either("dns_options", group.options()));
    }

    private static boolean isAddress(String server) {
        return IpAddress.tryParse(server).isPresent();
    }

    private List<String> either(String key, List<String> fallback) throws StartFailure {
        return config.texts(key).isEmpty() ? fallback : config.texts(key);
    }

    private Map<String, Integer> portMap() throws StartFailure {
        var ports = new TreeMap<String, Integer>();
        for (var entry : config.map("port_map").entrySet()) {
            if (!entry.getValue().matches("[1-9]\\d{0,4}") || Integer.parseInt(entry.getValue()) > 65_535) {
                throw config.invalid("port_map", "must map " + entry.getKey() + " to a port number");
            }
            ports.put(entry.getKey(), Integer.valueOf(entry.getValue()));
        }
        return ports;
    }

    /** All of the task's own ports, and those of the group that it names, each with its number in the container. */
    private Map<AllocatedPort, Integer> published() throws StartFailure {
        Map<String, Integer> portMap = portMap();
        var labels = new LinkedHashSet<>(config.texts("ports"));
        labels.addAll(portMap.keySet());
        launch.taskPorts().forEach(port -> labels.add(port.label()));
        var published = new LinkedHashMap<AllocatedPort, Integer>();
        for (String label : labels) {
            AllocatedPort port = Stream.concat(launch.taskPorts().stream(), launch.groupPorts().stream())
                    .filter(each -> each.label().equals(label))
                    .findFirst()
                    .orElseThrow(() -> config.invalid(
                            portMap.containsKey(label) ? "port_map" : "ports",
                            "names the port \"" + label + "\", which no network block has"));
            published.put(port, portMap.getOrDefault(label, port.inside()));
        }
        return published;
    }

    private static void publish(ObjectNode body, AllocatedPort port, int inside) {
        for (String name : List.of(inside + "/tcp", inside + "/udp")) {
            body.withObjectProperty("ExposedPorts").putObject(name);
            body.withObjectProperty("HostConfig")
                    .withObjectProperty("PortBindings")
                    .withArrayProperty(name)
                    .addObject()
                    .put("HostIp", port.hostIp().toString())
                    .put("HostPort", Integer.toString(port.value()));
        }
    }

    private void endpoint(ObjectNode body, String network) throws StartFailure {
        ObjectNode addresses = Json.MAPPER.createObjectNode();
        ContainerRequest.put(addresses, "IPv4Address", config.text("ipv4_address"));
        ContainerRequest.put(addresses, "IPv6Address", config.text("ipv6_address"));
        ObjectNode endpoint = Json.MAPPER.createObjectNode();
        if (!addresses.isEmpty()) {
            endpoint.set("IPAMConfig", addresses);
        }
        ContainerRequest.putAll(endpoint, "Aliases", config.texts("network_aliases"));
        // Engines before 25 read it from the container, and later ones from the endpoint.
        ContainerRequest.put(body, "MacAddress", config.text("mac_address"));
        ContainerRequest.put(endpoint, "MacAddress", config.text("mac_address"));
        if (!endpoint.isEmpty()) {
            body.putObject("NetworkingConfig").putObject("EndpointsConfig").set(network, endpoint);
        }
    }
}
