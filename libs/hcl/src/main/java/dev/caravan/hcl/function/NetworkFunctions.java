package dev.caravan.hcl.function;

import dev.caravan.hcl.go.IpLiterals;
import dev.caravan.hcl.value.ListValue;
import dev.caravan.hcl.value.Value;
import inet.ipaddr.IPAddress;
import java.math.BigInteger;
import java.util.ArrayList;

/** The network functions compute with IPv4 and IPv6 prefixes. No name is ever looked up. */
final class NetworkFunctions {
    private NetworkFunctions() {}

    static void addTo(HclFunctionTable table) {
        table.add("cidrhost", 2, NetworkFunctions::host);
        table.add("cidrnetmask", 1, NetworkFunctions::netmask);
        table.add("cidrsubnet", 3, NetworkFunctions::subnet);
        table.add("cidrsubnets", 1, HclFunctionTable.MANY, NetworkFunctions::subnets);
    }

    private static Value host(Arguments args) {
        IPAddress prefix = prefix(args);
        BigInteger given = whole(args, 1);
        BigInteger number = given.signum() < 0 ? given.add(prefix.getCount()) : given;
        if (number.signum() < 0 || number.compareTo(prefix.getCount()) >= 0) {
            throw args.invalid(1, "a prefix of " + prefix.getPrefixLength() + " bits has no host of this number");
        }
        return Value.of(address(prefix, number).toCanonicalString());
    }

    private static Value netmask(Arguments args) {
        return Value.of(prefix(args).getNetworkMask().withoutPrefixLength().toCanonicalString());
    }

    private static Value subnet(Arguments args) {
        IPAddress prefix = prefix(args);
        int length = longer(prefix, args, 1);
        BigInteger number = whole(args, 2);
        if (number.signum() < 0 || number.bitLength() > length - prefix.getPrefixLength()) {
            throw args.invalid(2, "this number does not fit in " + args.integer(1) + " bits");
        }
        return subnetAt(prefix, number.shiftLeft(prefix.getBitCount() - length), length);
    }

    private static Value subnets(Arguments args) {
        IPAddress prefix = prefix(args);
        var subnets = new ArrayList<Value>();
        BigInteger used = BigInteger.ZERO;
        for (int i = 1; i < args.count(); i++) {
            args.steps(50);
            int length = longer(prefix, args, i);
            BigInteger size = BigInteger.ONE.shiftLeft(prefix.getBitCount() - length);
            // A subnet starts at a multiple of its size.
            BigInteger start = used.add(used.negate().mod(size));
            used = start.add(size);
            if (used.compareTo(prefix.getCount()) > 0) {
                throw args.invalid(i, "there is no room left for a subnet of " + length + " bits");
            }
            subnets.add(subnetAt(prefix, start, length));
        }
        return ListValue.list(subnets);
    }

    private static Value subnetAt(IPAddress prefix, BigInteger offset, int length) {
        return Value.of(address(prefix, offset).toPrefixBlock(length).toCanonicalString());
    }

    private static IPAddress address(IPAddress prefix, BigInteger offset) {
        return prefix.getLower().withoutPrefixLength().increment(offset);
    }

    private static int longer(IPAddress prefix, Arguments args, int index) {
        int bits = args.integer(index);
        int length = prefix.getPrefixLength();
        if (bits < 0 || bits > prefix.getBitCount() - length) {
            throw args.invalid(index, "a prefix of " + length + " bits cannot be extended by " + bits);
        }
        return length + bits;
    }

    private static BigInteger whole(Arguments args, int index) {
        if (args.number(index).scale() > 0) {
            throw args.invalid(index, "a whole number is required");
        }
        return args.number(index).toBigInteger();
    }

    private static IPAddress prefix(Arguments args) {
        args.steps(100);
        return IpLiterals.parse(args.string(0))
                .filter(IPAddress::isPrefixed)
                .map(IPAddress::toPrefixBlock)
                .orElseThrow(() -> args.invalid(0, "this is not an address prefix, such as 10.0.0.0/16"));
    }
}
