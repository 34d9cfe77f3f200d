package dev.caravan.agent.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.id.NodeId;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.net.IpRange;
import dev.caravan.model.net.PortRanges;
import dev.caravan.model.node.ReservedResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeTest {
    private static final HostAddresses.Device LOOPBACK = device("lo", "127.0.0.1");
    private static final List<HostAddresses.Device> DEVICES = List.of(
            LOOPBACK,
            device("docker0", "172.17.0.1"),
            device("eth0", "192.0.2.7", "2001:db8::5"),
            device("eth1", "10.8.0.2"));

    private static HostAddresses.Device device(String name, String... addresses) {
        return new HostAddresses.Device(
                name, Stream.of(addresses).map(IpAddress::of).toList());
    }

    private static List<String> offered(
            List<HostAddresses.Device> devices, String told, String routed, Map<String, NodeSettings.HostNetwork> named)
            throws IOException {
        var settings = new NodeSettings(
                Optional.empty(),
                "dc1",
                "",
                "default",
                Map.of(),
                Optional.ofNullable(told),
                named,
                Map.of(),
                OptionalLong.empty(),
                OptionalLong.empty(),
                ReservedResources.of(0, 0, 0, PortRanges.NONE),
                20_000,
                32_000,
                false);
        return HostAddresses.choose(devices, settings, Optional.ofNullable(routed)).stream()
                .flatMap(network -> network.addresses().stream())
                .map(it -> it.alias() + " " + it.address())
                .toList();
    }

    @Test
    void theAddressIsTheOneToldThenTheRoutedOneThenAnyRealOneThenLoopback() throws IOException {
        assertThat(offered(DEVICES, "lo", "eth1", Map.of())).containsExactly("default 127.0.0.1");
        assertThat(offered(DEVICES, null, "eth1", Map.of())).containsExactly("default 10.8.0.2");
        assertThat(offered(DEVICES, null, null, Map.of())).containsExactly("default 192.0.2.7", "default 2001:db8::5");
        assertThat(offered(DEVICES.subList(0, 2), null, null, Map.of())).containsExactly("default 127.0.0.1");
    }

    @Test
    void anInterfaceWithoutAnAddressIsNeverReplacedByAGuess() {
        assertThatThrownBy(() -> offered(DEVICES, "eth9", "eth0", Map.of()))
                .hasMessageContainingAll("eth9", "network-interface", "eth1");
    }

    @Test
    void hostNetworksHoldTheAddressesInTheirRange() throws IOException {
        var named = Map.of(
                "private",
                        new NodeSettings.HostNetwork(
                                Optional.empty(), Optional.of(IpRange.parse("10.0.0.0/8")), PortRanges.NONE),
                "six",
                        new NodeSettings.HostNetwork(
                                Optional.of("eth0"), Optional.of(IpRange.parse("2001:db8::/32")), PortRanges.NONE),
                "absent", new NodeSettings.HostNetwork(Optional.of("wg0"), Optional.empty(), PortRanges.NONE));

        assertThat(offered(DEVICES, "lo", null, named))
                .containsExactly("default 127.0.0.1", "private 10.8.0.2", "six 2001:db8::5");
    }

    @Test
    void anIdentityLastsAndItsFolderHasOneAgentAtATime(@TempDir Path data) throws IOException {
        NodeId first;
        try (var identity = NodeIdentity.open(data)) {
            first = identity.id();
            assertThatThrownBy(() -> NodeIdentity.open(data)).hasMessageContaining("another agent is using");
        }
        try (var identity = NodeIdentity.open(data)) {
            assertThat(identity.id()).isEqualTo(first);
        }

        Files.writeString(data.resolve("node/identity.json"), "{\"ID\":");
        assertThatThrownBy(() -> NodeIdentity.open(data)).hasMessageContaining("identity.json is damaged");
    }
}
