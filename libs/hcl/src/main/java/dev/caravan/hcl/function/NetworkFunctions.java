package dev.caravan.hcl.function;

import dev.caravan.hcl.diagnostic.DiagnosticException;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.Value;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;

/** Arithmetic on IPv4 and IPv6 prefixes. No name is ever looked up. */
final class NetworkFunctions {
    /** {@code width} is 32 or 128. */
    private record Prefix(BigInteger base, int length, int width) {
        BigInteger size() {
            return BigInteger.ONE.shiftLeft(width - length);
        }

        Value text() {
            return Value.of(address(base, width) + "/" + length);
        }
    }

    private NetworkFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add("cidrhost", 2, NetworkFunctions::host);
        table.add("cidrnetmask", 1, NetworkFunctions::netmask);
        table.add("cidrsubnet", 3, NetworkFunctions::subnet);
        table.add("cidrsubnets", 1, HclFunctionTable.MANY, NetworkFunctions::subnets);
    }

    private static Value host(Arguments args) {
        Prefix prefix = prefix(args);
        BigInteger given = whole(args, 1);
        BigInteger number = given.signum() < 0 ? given.add(prefix.size()) : given;
        if (number.signum() < 0 || number.compareTo(prefix.size()) >= 0) {
            throw args.invalid(1, "a prefix of " + prefix.length() + " bits has no host of this number");
        }
        return Value.of(address(prefix.base().add(number), prefix.width()));
    }

    private static Value netmask(Arguments args) {
        Prefix prefix = prefix(args);
        return Value.of(address(BigInteger.ONE.shiftLeft(prefix.width()).subtract(prefix.size()), prefix.width()));
    }

    private static Value subnet(Arguments args) {
        Prefix prefix = prefix(args);
        int length = longer(prefix, args, 1);
        BigInteger number = whole(args, 2);
        if (number.signum() < 0 || number.bitLength() > length - prefix.length()) {
            throw args.invalid(2, "this number does not fit in " + (length - prefix.length()) + " bits");
        }
        return new Prefix(prefix.base().add(number.shiftLeft(prefix.width() - length)), length, prefix.width()).text();
    }

    private static Value subnets(Arguments args) {
        Prefix prefix = prefix(args);
        var subnets = new ArrayList<Value>();
        BigInteger free = prefix.base();
        for (int i = 1; i < args.count(); i++) {
            args.steps(50);
            int length = longer(prefix, args, i);
            int hostBits = prefix.width() - length;
            BigInteger aligned = free.subtract(BigInteger.ONE)
                    .shiftRight(hostBits)
                    .add(BigInteger.ONE)
                    .shiftLeft(hostBits);
            var subnet = new Prefix(aligned, length, prefix.width());
            free = aligned.add(subnet.size());
            if (free.compareTo(prefix.base().add(prefix.size())) > 0) {
                throw args.invalid(i, "there is no room left for a subnet of " + length + " bits");
            }
            subnets.add(subnet.text());
        }
        return ListValue.list(subnets);
    }

    private static int longer(Prefix prefix, Arguments args, int index) {
        int bits = args.integer(index);
        if (bits < 0 || bits > prefix.width() - prefix.length()) {
            throw args.invalid(index, "a prefix of " + prefix.length() + " bits cannot be extended by " + bits);
        }
        return prefix.length() + bits;
    }

    private static BigInteger whole(Arguments args, int index) {
        if (args.number(index).scale() > 0) {
            throw args.invalid(index, "a whole number is required");
        }
        return args.number(index).toBigInteger();
    }

    private static Prefix prefix(Arguments args) {
        args.steps(100);
        String text = args.string(0);
        if (text.matches("(\\d{1,3}(\\.\\d{1,3}){3}|[\\p{XDigit}.]{0,4}:[\\p{XDigit}:.]{1,44})/\\d{1,3}")) {
            int slash = text.indexOf('/');
            try {
                byte[] bytes = InetAddress.ofLiteral(text.substring(0, slash)).getAddress();
                int length = Integer.parseInt(text.substring(slash + 1));
                int hostBits = 8 * bytes.length - length;
                if (hostBits >= 0) {
                    BigInteger base =
                            new BigInteger(1, bytes).shiftRight(hostBits).shiftLeft(hostBits);
                    return new Prefix(base, length, 8 * bytes.length);
                }
            } catch (IllegalArgumentException _) {
                throw notAPrefix(args);
            }
        }
        throw notAPrefix(args);
    }

    private static DiagnosticException notAPrefix(Arguments args) {
        return args.invalid(0, "this is not an address prefix, such as 10.0.0.0/16");
    }

    /** In IPv6, the first of the longest runs of two or more zero groups becomes "::". */
    private static String address(BigInteger number, int width) {
        int bits = width == 32 ? 8 : 16;
        var groups = new ArrayList<String>();
        for (int shift = width - bits; shift >= 0; shift -= bits) {
            groups.add(
                    Integer.toString(number.shiftRight(shift).intValue() & ((1 << bits) - 1), width == 32 ? 10 : 16));
        }
        if (width == 32) {
            return String.join(".", groups);
        }
        for (int run = 8; run >= 2; run--) {
            int at = Collections.indexOfSubList(groups, Collections.nCopies(run, "0"));
            if (at >= 0) {
                return String.join(":", groups.subList(0, at)) + "::" + String.join(":", groups.subList(at + run, 8));
            }
        }
        return String.join(":", groups);
    }
}
