package dev.caravan.model.net;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An IP address is parsed once, and its text is canonical (RFC 5952), with no brackets and no zone.
 *
 * <p>Every allocation holds some, and the IPAddress library is slow to load. So four decimal numbers are left to the
 * JDK, and only IPv6 goes through {@link IpRange} to the library.
 */
public record IpAddress(InetAddress value) {
    private static final Pattern IPV4 = Pattern.compile("\\d+(\\.\\d+){3}");

    /** Never asks DNS. Throws {@link IllegalArgumentException} for anything but a literal address. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static IpAddress of(String literal) {
        return tryParse(literal).orElseThrow(() -> new IllegalArgumentException("not an IP address: " + literal));
    }

    public static Optional<IpAddress> tryParse(String text) {
        try {
            if (IPV4.matcher(text).matches()) {
                return Optional.of(new IpAddress(Inet4Address.ofLiteral(text)));
            }
            if (!text.contains(":") || text.contains("/")) {
                return Optional.empty();
            }
            String bare = text.replaceFirst("^\\[(.*)]$", "$1").replaceFirst("%[\\w.-]+$", "");
            return Optional.of(new IpAddress(InetAddress.getByAddress(IpRange.bytesOf(bare))));
        } catch (IllegalArgumentException | UnknownHostException notLiteral) {
            return Optional.empty();
        }
    }

    /** A host's name or address as it is written before a port: only IPv6 gets brackets. */
    public static String bracketed(String host) {
        return tryParse(host).map(IpAddress::beforePort).orElse(host);
    }

    public boolean isIpv6() {
        return value instanceof Inet6Address;
    }

    /** The form for a URL or a dial string: {@code 10.0.0.1:80} or {@code [2001:db8::5]:80}. */
    public String withPort(int port) {
        return beforePort() + ":" + port;
    }

    @JsonValue
    @Override
    public String toString() {
        return isIpv6() ? IpRange.canonicalText(this) : value.getHostAddress();
    }

    private String beforePort() {
        return isIpv6() ? "[" + this + "]" : toString();
    }
}
