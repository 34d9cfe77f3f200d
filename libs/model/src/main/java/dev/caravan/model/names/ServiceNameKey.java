package dev.caravan.model.names;

import java.util.Optional;
import java.util.regex.Pattern;

/** This class says which names in Consul count as one. */
public final class ServiceNameKey {
    /** A terminating gateway links this to stand in for every service. */
    public static final String EVERY_SERVICE = "*";

    public static final String RESERVED = "the name \"consul\" is that of Consul's own servers: choose another";

    private static final String SIDECAR = "-sidecar-proxy";
    private static final Pattern KEY = Pattern.compile("\\*|\\w[\\w.-]{0,254}");

    private ServiceNameKey() {}

    /** DNS ignores case, and the right to act as a service includes its sidecar. Empty if no job can register the name. */
    public static Optional<String> of(String name) {
        // Consul lowers each character by itself, as String.toLowerCase does not.
        String lower = name.codePoints()
                .map(Character::toLowerCase)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        int end = lower.length();
        while (end > SIDECAR.length() && lower.startsWith(SIDECAR, end - SIDECAR.length())) {
            end -= SIDECAR.length();
        }
        return Optional.of(lower.substring(0, end)).filter(KEY.asMatchPredicate());
    }

    public static boolean isReserved(String name) {
        return of(name).filter("consul"::equals).isPresent();
    }
}
