package dev.caravan.template.function;

import dev.caravan.hcl.go.IpLiterals;
import dev.caravan.template.value.GoValue;
import dev.caravan.template.value.GoValueException;
import inet.ipaddr.IPAddress;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An interface address is one address of one of the node's interfaces, as {@link Sockaddr} sees it. */
record InterfaceAddress(String name, String address, int bits, String flags, boolean isDefault) {
    private static final List<String> RFC_1918 = List.of("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16");
    private static final List<String> PRIVATE = Stream.concat(
                    RFC_1918.stream(),
                    Stream.of(
                            "100.64.0.0/10",
                            "192.0.2.0/24",
                            "198.18.0.0/15",
                            "198.51.100.0/24",
                            "203.0.113.0/24",
                            "fc00::/7",
                            "2001:db8::/32"))
            .toList();
    private static final List<String> UNROUTED = List.of("127.0.0.0/8", "169.254.0.0/16", "::1/128", "fe80::/10");

    static InterfaceAddress of(GoValue.Struct struct, FunctionCall call) {
        call.budget().steps(50);
        return new InterfaceAddress(
                new JsonView(struct.field("Name"), call.budget()).text(),
                new JsonView(struct.field("Address"), call.budget()).text(),
                (int) new JsonView(struct.field("Bits"), call.budget()).number(),
                new JsonView(struct.field("Flags"), call.budget()).text(),
                struct.field("Default").truth());
    }

    boolean isV4() {
        return parse(address).isIPv4();
    }

    boolean isUsable() {
        return flags.contains("up") && !isIn(UNROUTED);
    }

    boolean isIn(List<String> networks) {
        IPAddress own = parse(address);
        return networks.stream()
                .anyMatch(network -> parse(network).toPrefixBlock().contains(own));
    }

    String attribute(String attribute) {
        return switch (attribute.toLowerCase(Locale.ROOT)) {
            case "name" -> name;
            case "address", "host" -> address;
            case "string" -> address + "/" + bits;
            case "mask_bits" -> String.valueOf(bits);
            case "type" -> isV4() ? "IPv4" : "IPv6";
            case "flags" -> flags;
            default -> throw unsupported("attributes", "address, flags, host, mask_bits, name, string, type");
        };
    }

    boolean isPrivate() {
        return isIn(PRIVATE);
    }

    boolean hasFlag(String flag) {
        return switch (flag) {
            case "forwardable", "global unicast" -> !isIn(UNROUTED);
            case "down" -> !flags.contains("up");
            case "up", "loopback", "multicast", "point-to-point" -> flags.contains(flag);
            default -> throw unsupported("flags", "down, forwardable, loopback, multicast, point-to-point, up");
        };
    }

    static List<String> networksOf(String rfc) {
        return switch (rfc) {
            case "1918" -> RFC_1918;
            case "4193" -> List.of("fc00::/7");
            case "6598" -> List.of("100.64.0.0/10");
            case "6890" -> Stream.concat(PRIVATE.stream(), UNROUTED.stream()).toList();
            default -> throw unsupported("RFCs", "1918, 4193, 6598, 6890");
        };
    }

    static IPAddress parse(String text) {
        return IpLiterals.parse(text).orElseThrow(() -> new GoValueException("this is not an IP address or network"));
    }

    static GoValueException unsupported(String what, String supported) {
        return new GoValueException("the supported " + what + " are " + supported);
    }
}
