package dev.caravan.workload.address;

import dev.caravan.model.net.IpAddress;
import java.util.Optional;

/** An endpoint is a host and a port, which is 0 if there is none. */
public record Endpoint(ServiceHost host, int port) {
    public static Endpoint of(IpAddress address, int port) {
        return new Endpoint(new ServiceHost.Ip(address), port);
    }

    /** Reads {@code host}, {@code host:port} or {@code [v6]:port}. */
    public static Optional<Endpoint> parse(String text, int defaultPort) {
        Optional<ServiceHost> alone = ServiceHost.parse(text);
        int colon = text.lastIndexOf(':');
        if (alone.isPresent() || colon < 0) {
            return alone.map(host -> new Endpoint(host, defaultPort));
        }
        return PortChoice.parse(text.substring(colon + 1)) instanceof PortChoice.Literal(int port)
                ? ServiceHost.parse(text.substring(0, colon)).map(host -> new Endpoint(host, port))
                : Optional.empty();
    }

    /** The form for a URL or a dial string. */
    public String authority() {
        return switch (host) {
            case ServiceHost.Ip(var address) -> address.withPort(port);
            case ServiceHost.Name(var name) -> name + ":" + port;
        };
    }

    /** What a listener binds so as to be reached here. */
    public String anyAddress() {
        return host instanceof ServiceHost.Ip(var address) && address.isIpv6() ? "::" : "0.0.0.0";
    }
}
