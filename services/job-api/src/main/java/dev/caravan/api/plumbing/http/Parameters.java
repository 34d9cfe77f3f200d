package dev.caravan.api.plumbing.http;

import dev.caravan.jobspec.schema.Durations;
import dev.caravan.ledger.state.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** This class reads the values of query parameters, and refuses one that is malformed. */
public final class Parameters {
    private static final Duration DEFAULT_WAIT = Duration.ofMinutes(5);
    private static final Duration MAX_WAIT = Duration.ofMinutes(10);

    private Parameters() {}

    /** A flag that is given with no value is true. */
    public static boolean flag(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "", "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw Refusal.invalid(name + ": must be true or false");
        };
    }

    public static OptionalLong number(String name, String value) {
        if (value.isEmpty()) {
            return OptionalLong.empty();
        }
        if (value.length() > 18 || !value.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw Refusal.invalid(name + ": must be a whole number, 0 or more");
        }
        return OptionalLong.of(Long.parseLong(value));
    }

    public static Duration waitTime(String value) {
        Duration wanted = value.isEmpty()
                ? Duration.ZERO
                : Durations.parse(value).orElseThrow(() -> Refusal.invalid("wait: must be a duration, such as 30s"));
        return !wanted.isPositive() ? DEFAULT_WAIT : wanted.compareTo(MAX_WAIT) > 0 ? MAX_WAIT : wanted;
    }

    /** Reads a time, or a duration that counts back from now. */
    public static Instant since(String value, Instant now) {
        try {
            return value.isEmpty()
                    ? Instant.EPOCH
                    : Durations.parse(value)
                            .map(now::minus)
                            .orElseGet(() -> OffsetDateTime.parse(value).toInstant());
        } catch (DateTimeParseException e) {
            throw Refusal.invalid("since: must be a duration, such as 24h, or a time, such as 2030-01-31T12:00:00Z");
        }
    }

    /** Says why a request for that region cannot be served, if it cannot. Nomad's clients send "global" by default. */
    public static Optional<String> wrongRegion(String wanted, String own) {
        return wanted.isEmpty() || wanted.equals(own) || wanted.equals("global")
                ? Optional.empty()
                : Optional.of("No path to region \"%s\": this cluster is region \"%s\"".formatted(wanted, own));
    }
}
