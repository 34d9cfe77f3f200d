package dev.caravan.agent.node;

import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.NodeResources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** This class chooses the addresses that a node offers. It offers only those that it holds now. */
final class HostAddresses {
    /** An interface that is up. Its addresses are those that can be dialled, IPv4 first. */
    record Device(String name, List<IpAddress> addresses) {}

    /** Container plumbing: the same addresses exist on every machine. */
    private static final String LOCAL_ONLY = "lo|docker\\d*|br-.*|veth.*|virbr.*|cni.*|nomad|caravan";

    private HostAddresses() {}

    static List<Device> present() throws IOException {
        var devices = new ArrayList<Device>();
        for (NetworkInterface each : NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .toList()) {
            var addresses = new ArrayList<IpAddress>();
            // The JDK lists the newest first, and the oldest is the primary one.
            for (InetAddress address : each.inetAddresses().toList().reversed()) {
                if (!address.isLinkLocalAddress()) {
                    // Rebuilt from its bytes, to lose the scope.
                    addresses.add(new IpAddress(InetAddress.getByAddress(address.getAddress())));
                }
            }
            addresses.sort(Comparator.comparing(IpAddress::isIpv6));
            if (!addresses.isEmpty() && each.isUp()) {
                devices.add(new Device(each.getName(), addresses));
            }
        }
        return devices;
    }

    /** The first address of the first network is the node's own. */
    static List<NodeResources.NodeNetwork> choose(List<Device> devices, NodeSettings settings, Optional<String> routed)
            throws IOException {
        var named = new LinkedHashMap<String, NodeSettings.HostNetwork>();
        NodeSettings.HostNetwork chosen = settings.hostNetworks().get("default");
        named.put(
                "default",
                chosen != null
                        ? chosen
                        : new NodeSettings.HostNetwork(
                                Optional.of(settings.networkInterface().orElseGet(() -> usual(devices, routed))),
                                Optional.empty(),
                                PortRanges.NONE));
        named.putAll(new TreeMap<>(settings.hostNetworks()));
        var byDevice = new LinkedHashMap<String, List<NodeResources.HostAddress>>();
        for (var network : named.entrySet()) {
            NodeSettings.HostNetwork rule = network.getValue();
            for (Device device : devices) {
                device.addresses().stream()
                        .filter(address ->
                                rule.device().map(device.name()::equals).orElse(true)
                                        && rule.cidr()
                                                .map(range -> range.contains(address))
                                                .orElse(true))
                        .forEach(address -> byDevice.computeIfAbsent(device.name(), _ -> new ArrayList<>())
                                .add(new NodeResources.HostAddress(network.getKey(), address, rule.reservedPorts())));
            }
            if (byDevice.isEmpty()) {
                throw new IOException("the node's network (" + rule.device().orElse("host-networks.default")
                        + ") has no address; set caravan.node.network-interface to one of "
                        + devices.stream().map(Device::name).toList());
            }
        }
        return byDevice.entrySet().stream()
                .map(each -> new NodeResources.NodeNetwork("host", each.getKey(), each.getValue()))
                .toList();
    }

    private static String usual(List<Device> devices, Optional<String> routed) {
        List<String> names = devices.stream().map(Device::name).toList();
        return routed.filter(names::contains)
                .or(() ->
                        names.stream().filter(name -> !name.matches(LOCAL_ONLY)).findFirst())
                .orElse("lo");
    }
}
