package dev.caravan.hcl.go;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.util.Optional;
import java.util.regex.Pattern;

/** An IP literal is an address, perhaps with the length of a prefix, as in {@code 10.0.0.0/8}. It is never a name. */
public final class IpLiterals {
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

    private IpLiterals() {}

    public static Optional<IPAddress> parse(String text) {
        return Optional.of(text)
                .filter(CHARACTERS.asMatchPredicate())
                .map(it -> new IPAddressString(it, STRICT).getAddress());
    }
}
