package dev.caravan.agent.network;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.caravan.agent.files.Disk;
import dev.caravan.model.json.Json;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** CNI networks are this node's network configurations, each a list of plugins, by the mode that names it. */
record CniNetworks(NetworkSettings settings) {

    static final String BRIDGE = "bridge";

    private static final System.Logger LOG = System.getLogger(CniNetworks.class.getName());

    /** Read anew each time, so that a new file needs no restart. */
    Map<String, JsonNode> all() {
        var networks = new TreeMap<String, JsonNode>(Map.of(BRIDGE, bridge(), "none", list("none")));
        try {
            if (Files.isDirectory(settings.configFolder())) {
                for (Path file : new TreeSet<>(Disk.list(settings.configFolder(), "*.{conflist,conf,json}"))) {
                    read(file)
                            .ifPresent(list -> networks.putIfAbsent(
                                    "cni/" + list.path("name").asText(), list));
                }
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot list the CNI configurations: {0}", e.toString());
        }
        return networks;
    }

    private static Optional<JsonNode> read(Path file) {
        try {
            JsonNode config = Json.MAPPER.readTree(file.toFile());
            if (config.has("plugins") || !config.has("type")) {
                return Optional.of(config).filter(it -> it.has("name") && it.has("plugins"));
            }
            ObjectNode list = Json.MAPPER.createObjectNode();
            list.put("name", config.path("name").asText())
                    .put("cniVersion", config.path("cniVersion").asText());
            list.putArray("plugins").add(config);
            return Optional.of(list);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "The CNI configuration {0} cannot be read: {1}", file, e.getMessage());
            return Optional.empty();
        }
    }

    private static ObjectNode list(String name) {
        ObjectNode list =
                Json.MAPPER.createObjectNode().put("cniVersion", "0.4.0").put("name", name);
        list.putArray("plugins").addObject().put("type", "loopback");
        return list;
    }

    /** Its ports and its way out are left to {@link BridgeFirewall}. */
    private JsonNode bridge() {
        ObjectNode list = list(settings.bridgeName());
        ObjectNode ipam = list.withArrayProperty("plugins")
                .addObject()
                .put("type", "bridge")
                .put("bridge", settings.bridgeName())
                .put("isGateway", true)
                .put("forceAddress", true)
                .put("hairpinMode", settings.hairpin())
                .putObject("ipam")
                .put("type", "host-local")
                .put("dataDir", settings.leases().toString());
        settings.bridgeSubnets().forEach(subnet -> {
            ipam.withArrayProperty("ranges").addArray().addObject().put("subnet", subnet.toString());
            ipam.withArrayProperty("routes").addObject().put("dst", subnet.isIpv6() ? "::/0" : "0.0.0.0/0");
        });
        return list;
    }
}
