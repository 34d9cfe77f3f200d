package dev.caravan.model.net;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressNetwork.IPAddressGenerator;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.Optional;
import java.util.regex.Pattern;

/** An IP range is the addresses that share a prefix, such as {@code 10.0.0.0/8}. */
public record IpRange(IPAddress block) {
    /** The library would also read wildcards, ranges, masks and spaces, none of which can pass this. */
    private static final Pattern CHARACTERS = Pattern.compile("[\\p{XDigit}.:]{2,45}(/\\d{1,3})?");

    private static final IPAddressStringParameters STRICT = new IPAddressStringParameters.Builder()
            .allowSingleSegment(false)
            .allow_inet_aton(false)
            .getIPv4AddressParametersBuilder()
            .allowBinary(false)
            .getParentBuilder()
            .getIPv6AddressParametersBuilder()
            .allowBinary(false)
            .getParentBuilder()
            .toParams();

    /** Throws {@link IllegalArgumentException} for anything but an address with the length of a prefix. */
    public static IpRange parse(String text) {
        return read(text)
                .filter(IPAddress::isPrefixed)
                .map(address -> new IpRange(address.toPrefixBlock()))
                .orElseThrow(() -> new IllegalArgumentException(
                        "\"" + text + "\" is not a range of addresses such as 10.0.0.0/8"));
    }

    public boolean contains(IpAddress address) {
        return block.contains(convert(address));
    }

    public boolean isIpv6() {
        return block.isIPv6();
    }

    @Override
    public String toString() {
        return block.toCanonicalString();
    }

    static byte[] bytesOf(String address) {
        return read(address).orElseThrow(IllegalArgumentException::new).getBytes();
    }

    static String canonicalText(IpAddress address) {
        return convert(address).toCanonicalString();
    }

    private static IPAddress convert(IpAddress address) {
        return new IPAddressGenerator().from(address.value().getAddress());
    }

    private static Optional<IPAddress> read(String text) {
        return Optional.of(text)
                .filter(CHARACTERS.asMatchPredicate())
                .map(it -> new IPAddressString(it, STRICT).getAddress());
    }
}
