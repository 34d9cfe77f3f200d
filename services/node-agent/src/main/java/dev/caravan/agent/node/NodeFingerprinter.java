package dev.caravan.agent.node;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.consul.ConsulAgentClient;
import dev.caravan.agent.driver.Driver;
import dev.caravan.agent.driver.Signal;
import dev.caravan.agent.feature.Features;
import dev.caravan.agent.files.Disk;
import dev.caravan.agent.network.GroupNetworks;
import dev.caravan.agent.platform.Machine;
import dev.caravan.agent.platform.Platform;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.ConsulAgent;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The fingerprinter describes this node under Nomad's attribute names. It asks only the machine, its drivers and its
 * Consul agent.
 */
final class NodeFingerprinter {
    /** Constraints see the version of Nomad whose job files are understood. */
    private static final String NOMAD_VERSION = "1.11.3";

    private final NodeId id;
    private final NodeSettings settings;
    private final Platform platform;
    private final Machine machine;
    private final Collection<Driver> drivers;
    private final GroupNetworks networks;
    private final ConsulAgentClient consul;
    private final Features features;
    private final Path dataFolder;
    private final String volume;
    private final Path consulFile;
    /**
     * Consul's last answer is kept while Consul is away, across restarts too, so that an outage does not change what
     * the node offers.
     */
    private JsonNode consulConfig;

    private boolean wasReachable;

    NodeFingerprinter(
            NodeId id,
            NodeSettings settings,
            Platform platform,
            Collection<Driver> drivers,
            GroupNetworks networks,
            ConsulAgentClient consul,
            Features features,
            Path dataFolder)
            throws IOException {
        this.id = id;
        this.settings = settings;
        this.platform = platform;
        this.drivers = drivers;
        this.networks = networks;
        this.consul = consul;
        this.features = features;
        this.dataFolder = dataFolder;
        machine = platform.machine();
        volume = Files.getFileStore(dataFolder).name();
        consulFile = dataFolder.resolve("node/consul.json");
        try {
            consulConfig = Json.MAPPER.readTree(consulFile.toFile());
        } catch (IOException neverSeen) {
            consulConfig = Json.MAPPER.missingNode();
        }
    }

    /** @param passing attributes that tell of the node's present state */
    synchronized Node describe(Map<String, String> passing) throws IOException, InterruptedException {
        var offered =
                new ArrayList<>(HostAddresses.choose(HostAddresses.present(), settings, platform.defaultInterface()));
        IpAddress address = offered.getFirst().addresses().getFirst().address();
        if (wasReachable && address.value().isLoopbackAddress()) {
            // Falling back to loopback while a DHCP lease is renewed would have every allocation replaced.
            throw new IOException("the node has lost its address");
        }
        wasReachable = !address.value().isLoopbackAddress();
        networks.modes().forEach(mode -> offered.add(new NodeResources.NodeNetwork(mode, "", List.of())));
        var resources = new NodeResources(
                new NodeResources.Cpu(
                        settings.cpuTotalMhz().orElse(machine.cores() * machine.coreMhz()), machine.cores()),
                new NodeResources.Memory(settings.memoryTotalMb().orElse(machine.memoryBytes() >> 20)),
                new NodeResources.Disk(dataFolder.toFile().getTotalSpace() >> 20),
                offered,
                settings.minDynamicPort(),
                settings.maxDynamicPort());
        var probed = new TreeMap<String, DriverInfo>();
        drivers.forEach(driver -> probed.put(driver.type().name(), driver.probe()));
        askConsul();
        Map<String, String> attributes = attributes(address, resources);
        probed.values().forEach(driver -> attributes.putAll(driver.attributes()));
        attributes.putAll(features.nodeAttributes());
        attributes.putAll(passing);
        attributes.put("unique.storage.volume", volume);
        attributes.values().removeIf(String::isEmpty);
        boolean hasConsul = settings.consulRequired() || !consulConfig.isMissingNode();
        return Node.described(id)
                .name(settings.name().orElse(machine.hostname()))
                .datacenter(settings.datacenter())
                .nodeClass(settings.nodeClass())
                .nodePool(settings.pool())
                .meta(settings.meta())
                .address(address)
                .attributes(attributes)
                .hostVolumes(settings.hostVolumes())
                .drivers(probed)
                .nodeResources(resources)
                .reservedResources(settings.reserved())
                .consul(
                        hasConsul
                                ? new ConsulAgent(
                                        consul.url(),
                                        consulConfig.path("NodeName").asText())
                                : null)
                .build();
    }

    private void askConsul() throws InterruptedException {
        try {
            JsonNode latest = consul.self();
            if (!latest.equals(consulConfig)) {
                consulConfig = latest;
                Disk.replaceDurably(consulFile, Json.bytes(latest));
            }
        } catch (IOException away) {
            return;
        }
    }

    private Map<String, String> attributes(IpAddress address, NodeResources resources) {
        var all = new TreeMap<>(machine.attributes());
        all.put("nomad.version", NOMAD_VERSION);
        all.put("nomad.service_discovery", "true");
        all.put("unique.hostname", machine.hostname());
        all.put("unique.network.ip-address", address.toString());
        all.put("unique.storage.bytestotal", Long.toString(resources.disk().diskMb() << 20));
        all.put("cpu.numcores", Integer.toString(machine.cores()));
        all.put("cpu.frequency", Long.toString(machine.coreMhz()));
        all.put("cpu.totalcompute", Long.toString(resources.cpu().shares()));
        all.put(
                "cpu.usablecompute",
                Long.toString(
                        resources.cpu().shares() - settings.reserved().cpu().shares()));
        all.put("memory.totalbytes", Long.toString(resources.memory().memoryMb() << 20));
        all.put(
                "os.signals",
                Arrays.stream(Signal.values()).map(Signal::toString).collect(Collectors.joining(",")));
        all.put("consul.version", consulConfig.path("Version").asText());
        all.put("consul.revision", consulConfig.path("Revision").asText());
        all.put("consul.datacenter", consulConfig.path("Datacenter").asText());
        all.put("consul.server", consulConfig.path("Server").asText());
        all.put("unique.consul.name", consulConfig.path("NodeName").asText());
        return all;
    }
}
