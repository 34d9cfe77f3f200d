package dev.caravan.agent.node.edge;

import dev.caravan.agent.alloc.StopTimeouts;
import dev.caravan.agent.consul.ConsulAuthMethods;
import dev.caravan.agent.feature.ConsulTls;
import dev.caravan.agent.network.NetworkSettings;
import dev.caravan.agent.node.AgentSettings;
import dev.caravan.agent.node.NodeSettings;
import dev.caravan.agent.node.ShutdownSettings;
import dev.caravan.agent.platform.edge.DriverSettings;
import dev.caravan.agent.platform.edge.DriversConfig;
import dev.caravan.events.internal.ShutdownDrain;
import dev.caravan.model.net.IpRange;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.ReservedResources;
import dev.caravan.model.tls.ServiceTls;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** This class turns the configuration into {@link AgentSettings}, and names any setting that is at fault. */
final class AgentSettingsReader {
    private AgentSettingsReader() {}

    static AgentSettings of(NodeAgentConfig config, DriversConfig drivers, URI apiUrl, String token, ServiceTls tls) {
        return new AgentSettings(
                config.dataDir().toAbsolutePath(),
                apiUrl,
                token,
                tls,
                config.region(),
                node(config),
                network(config),
                DriverSettings.restrictions(drivers),
                config.disableRemoteExec(),
                DriverSettings.processes(drivers),
                drivers.docker().endpoint(),
                DriverSettings.docker(drivers),
                config.consul().url().orElse(URI.create("http://127.0.0.1:8500")),
                config.consul().token().orElse(""),
                new ConsulTls(
                        config.consul().caFile(),
                        config.consul().certFile(),
                        config.consul().keyFile()),
                new ConsulAuthMethods(
                        config.consul().taskAuthMethod(), config.consul().serviceAuthMethod()),
                new StopTimeouts(config.deregistrationTimeout(), config.poststopTimeout(), config.maxKillTimeout()),
                shutdown(config),
                config.endedAllocationsKept(),
                config.minFreeDiskPercent() / 100.0);
    }

    private static ShutdownSettings shutdown(NodeAgentConfig config) {
        NodeAgentConfig.DrainOnShutdown drain = config.drainOnShutdown();
        Duration deadline = drain.force() ? Duration.ofNanos(-1) : drain.deadline();
        return new ShutdownSettings(
                config.shutdownFile(),
                config.shutdownTimeout(),
                Optional.of(new ShutdownDrain.Terms(deadline, drain.ignoreSystemJobs()))
                        .filter(_ -> drain.enabled()));
    }

    private static NodeSettings node(NodeAgentConfig config) {
        var hostNetworks = new TreeMap<String, NodeSettings.HostNetwork>();
        config.hostNetworks()
                .forEach((name, each) -> hostNetworks.put(
                        name,
                        new NodeSettings.HostNetwork(
                                each.device(),
                                each.cidr()
                                        .map(text -> parsed("host-networks." + name + ".cidr", text, IpRange::parse)),
                                parsed(
                                        "host-networks." + name + ".reserved-ports",
                                        each.reservedPorts().orElse(""),
                                        PortRanges::parse))));
        NodeAgentConfig.Reserved reserved = config.reserved();
        return new NodeSettings(
                config.name(),
                config.datacenter(),
                config.nodeClass().orElse(""),
                config.pool(),
                Map.copyOf(config.meta()),
                config.networkInterface(),
                hostNetworks,
                hostVolumes(config),
                config.cpuTotalMhz(),
                config.memoryTotalMb(),
                ReservedResources.of(
                        reserved.cpuMhz(),
                        reserved.memoryMb(),
                        reserved.diskMb(),
                        parsed("reserved.ports", reserved.ports().orElse(""), PortRanges::parse)),
                config.minDynamicPort(),
                config.maxDynamicPort(),
                config.consul().url().isPresent());
    }

    private static Map<String, HostVolume> hostVolumes(NodeAgentConfig config) {
        var volumes = new TreeMap<String, HostVolume>();
        config.hostVolumes().forEach((name, each) -> {
            if (!each.path().isAbsolute() || !Files.exists(each.path())) {
                throw new IllegalArgumentException("caravan.node.host-volumes." + name + ".path: " + each.path()
                        + " must be an absolute path that exists");
            }
            volumes.put(name, new HostVolume(name, each.path().toString(), each.readOnly()));
        });
        return volumes;
    }

    private static NetworkSettings network(NodeAgentConfig config) {
        NodeAgentConfig.Bridge bridge = config.bridge();
        return new NetworkSettings(
                Arrays.stream(config.cni().path().split(":", -1)).map(Path::of).toList(),
                config.cni().configDir(),
                bridge.name(),
                Stream.concat(
                                Stream.of(parsed("bridge.subnet", bridge.subnet(), IpRange::parse)),
                                bridge
                                        .subnetIpv6()
                                        .map(text -> parsed("bridge.subnet-ipv6", text, IpRange::parse))
                                        .stream())
                        .toList(),
                bridge.hairpin(),
                Path.of("/run/netns"),
                Path.of("/run/caravan/leases"));
    }

    private static <T> T parsed(String name, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("caravan.node." + name + ": " + e.getMessage(), e);
        }
    }
}
