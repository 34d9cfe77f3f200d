package dev.caravan.workload.address;

import dev.caravan.model.alloc.AllocatedNetwork;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.AddressMode;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The address rule turns an address mode, a port and a network into an endpoint, for services and checks alike. It
 * never falls back to another mode: where the address asked for does not exist, it says so.
 */
public final class AddressRule {
    private final Allocation allocation;
    private final Node node;
    private final @Nullable String task;
    private final @Nullable DriverNetwork driver;

    /** For the services of a task, or of the group if it is null. */
    public AddressRule(Allocation allocation, Node node, @Nullable String task) {
        TaskState state = task == null ? null : allocation.taskStates().get(task);
        this.allocation = allocation;
        this.node = node;
        this.task = task;
        this.driver = state == null ? null : state.driverNetwork();
    }

    /** A service's {@code address}, with the node's side of a labelled port. */
    public Endpoint explicit(String address, String port) throws Unresolvable {
        ServiceHost host = ServiceHost.parse(address)
                .orElseThrow(() -> new Unresolvable(
                        "address \"" + address + "\" is neither a host name nor an IP address that can be dialled"));
        return new Endpoint(host, outsidePort(port));
    }

    public Endpoint endpoint(AddressMode mode, String port) throws Unresolvable {
        return switch (mode) {
            case AUTO -> endpoint(auto(), port);
            case HOST -> Endpoint.of(hostAddress(port), outsidePort(port));
            case DRIVER -> Endpoint.of(driverAddress(port), insidePort(port));
            case ALLOC -> Endpoint.of(namespaceAddress(mode), insidePort(port));
            case ALLOC_IPV6 -> Endpoint.of(namespaceIpv6(), insidePort(port));
        };
    }

    /**
     * The mode of a check that sets none. It is the node's published port where there is one, because Consul may have
     * no route into an overlay network. Otherwise only the service's own address can answer.
     */
    public AddressMode checkMode(AddressMode serviceMode, String port) {
        return isPublished(port) ? AddressMode.HOST : serviceMode;
    }

    /** The IPv6 address of the same interface, if the mode advertises the IPv4 side of a dual-stack one. */
    public Optional<IpAddress> ipv6Beside(AddressMode mode) {
        NetworkStatus namespace = allocation.networkStatus();
        IpAddress ofNamespace = namespace == null || namespace.address() == null ? null : namespace.addressIpv6();
        return switch (mode) {
            case AUTO -> ipv6Beside(auto());
            case HOST, ALLOC_IPV6 -> Optional.empty();
            case ALLOC -> Optional.ofNullable(ofNamespace);
            case DRIVER -> {
                if (driver == null || driver.kind() == DriverNetwork.Kind.GROUP) {
                    yield Optional.ofNullable(ofNamespace);
                }
                yield Optional.ofNullable(driver.advertiseIpv6() || driver.ipv4() == null ? null : driver.ipv6());
            }
        };
    }

    /** The choice that {@link #endpoint} makes, in words. */
    public String reason(AddressMode mode) {
        String set = "address_mode is \"" + mode.text() + "\"";
        return switch (mode) {
            case AUTO ->
                auto() == AddressMode.DRIVER
                        ? set
                                + " and the task has an address of its own to advertise, so it is that, with the port inside"
                        : set + " and no task network asks to be advertised, so it is the node's address and port";
            case HOST -> set + ", so it is the node's address and port";
            case DRIVER -> set + ", so it is the address of the network that the task runs in, with the port inside";
            case ALLOC, ALLOC_IPV6 -> set + ", so it is the address of the group's own network, with the port inside";
        };
    }

    private AddressMode auto() {
        boolean ownAddress = driver != null
                && switch (driver.kind()) {
                    case USER_DEFINED -> true;
                    case DEFAULT_BRIDGE -> driver.advertiseIpv6();
                    case HOST, GROUP, NONE -> false;
                };
        return ownAddress ? AddressMode.DRIVER : AddressMode.HOST;
    }

    private boolean isPublished(String port) {
        return allocated(port)
                .filter(it -> driver == null
                        || driver.kind() == DriverNetwork.Kind.HOST
                        || driver.kind() == DriverNetwork.Kind.GROUP
                        || driver.publishedPorts().contains(it.value()))
                .isPresent();
    }

    private IpAddress hostAddress(String port) throws Unresolvable {
        IpAddress address = allocated(port).map(AllocatedPort::hostIp).orElse(allocation.nodeAddress());
        if (!node.holds(address)) {
            throw new Unresolvable(
                    "node " + node.name() + " no longer has the address " + address + "; it is now " + node.address());
        }
        return address;
    }

    private IpAddress driverAddress(String port) throws Unresolvable {
        if (task == null) {
            throw new Unresolvable("address_mode \"driver\" needs a task's network: move the service into the task, or"
                    + " use \"alloc\" or \"host\"");
        }
        if (driver == null) {
            return allocation.networkStatus() == null ? hostAddress(port) : namespaceAddress(AddressMode.DRIVER);
        }
        return switch (driver.kind()) {
            case HOST -> hostAddress(port);
            case GROUP -> driver.advertiseIpv6() ? namespaceIpv6() : namespaceAddress(AddressMode.DRIVER);
            case DEFAULT_BRIDGE, USER_DEFINED, NONE -> containerAddress(driver);
        };
    }

    private static IpAddress containerAddress(DriverNetwork network) throws Unresolvable {
        if (network.advertiseIpv6() && network.ipv6() == null) {
            throw new Unresolvable("advertise_ipv6_address is set, but the task has no IPv6 address on network \""
                    + network.name() + "\": enable IPv6 there, or remove the setting");
        }
        IpAddress address = network.advertiseIpv6() || network.ipv4() == null ? network.ipv6() : network.ipv4();
        if (address == null) {
            throw new Unresolvable("the task has no address on network \"" + network.name()
                    + "\": change its network_mode, or set address_mode to \"host\"");
        }
        return address;
    }

    private IpAddress namespaceAddress(AddressMode mode) throws Unresolvable {
        NetworkStatus namespace = allocation.networkStatus();
        if (namespace != null && namespace.address() != null) {
            return namespace.address();
        }
        if (namespace != null && namespace.addressIpv6() != null) {
            return namespace.addressIpv6();
        }
        throw new Unresolvable("address_mode \"" + mode + "\" needs an address of the group's own, and it has none: set"
                + " the network's mode to \"bridge\" or \"cni/NAME\", or use \"host\"");
    }

    private IpAddress namespaceIpv6() throws Unresolvable {
        NetworkStatus namespace = allocation.networkStatus();
        if (namespace == null || namespace.addressIpv6() == null) {
            throw new Unresolvable("the group's network has no IPv6 address: give it one, or do without address_mode"
                    + " \"alloc_ipv6\" and advertise_ipv6_address");
        }
        return namespace.addressIpv6();
    }

    private int outsidePort(String port) throws Unresolvable {
        Optional<AllocatedPort> allocated = allocated(port);
        return allocated.isPresent() ? allocated.get().value() : literal(port);
    }

    /** The port as the task binds it. */
    public int insidePort(String port) throws Unresolvable {
        Integer mapped = driver == null ? null : driver.portMap().get(port);
        if (mapped != null) {
            return mapped;
        }
        Optional<Integer> allocated = allocated(port).map(AllocatedPort::inside);
        return allocated.isPresent() ? allocated.get() : literal(port);
    }

    private static int literal(String port) throws Unresolvable {
        return switch (PortChoice.parse(port)) {
            case PortChoice.None _ -> 0;
            case PortChoice.Literal(int number) -> number;
            case PortChoice.Labelled(var label) ->
                throw new Unresolvable("port \"" + label + "\" is neither a label of the network nor a port number");
        };
    }

    /** A task's own network comes before the group's. A group's service may also name a port of any task. */
    private Optional<AllocatedPort> allocated(String label) {
        AllocatedResources resources = allocation.allocatedResources();
        var share = task == null ? null : resources.tasks().get(task);
        Stream<AllocatedPort> visible = share == null
                ? resources.allPorts()
                : Stream.concat(
                        share.networks().stream().flatMap(AllocatedNetwork::ports),
                        resources.shared().ports().stream());
        return visible.filter(port -> port.label().equals(label)).findFirst();
    }
}
