package dev.caravan.workload.address;

import dev.caravan.model.net.IpAddress;
import java.util.Optional;
import java.util.regex.Pattern;

/** A service host is an IP address, or a name that the job gave. Its text never has brackets. */
public sealed interface ServiceHost {
    record Ip(IpAddress address) implements ServiceHost {
        @Override
        public String toString() {
            return address.toString();
        }
    }

    record Name(String name) implements ServiceHost {
        private static final Pattern SHAPE = Pattern.compile("(?=.*[A-Za-z_])\\w[\\w.-]{0,252}");

        @Override
        public String toString() {
            return name;
        }
    }

    /** Empty unless the text is a host name or an address that can be dialled, which {@code 0.0.0.0} cannot. */
    static Optional<ServiceHost> parse(String text) {
        boolean bracketed = text.startsWith("[") && text.endsWith("]");
        Optional<IpAddress> address = IpAddress.tryParse(bracketed ? text.substring(1, text.length() - 1) : text);
        if (address.isPresent()) {
            return address.filter(it -> !it.value().isAnyLocalAddress()).map(Ip::new);
        }
        return Name.SHAPE.matcher(text).matches() ? Optional.of(new Name(text)) : Optional.empty();
    }
}
