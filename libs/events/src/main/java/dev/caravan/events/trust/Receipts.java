package dev.caravan.events.trust;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A receipt is a {@link Position} as text, signed by job-api. Whoever is told something keeps one and shows it again, so
 * it can prove a restore, and cannot make one up.
 */
public final class Receipts {
    /** A service shows its receipts in this header, and job-api answers with a new one. Kafka's records have it too. */
    public static final String HEADER = "X-Caravan-Receipt";

    private static final Pattern FORM =
            Pattern.compile("(([\\w-]{1,64})/(\\d{1,18})/(\\d{1,18})/(\\d{1,18}))/([\\w-]{43})");

    private final String key;

    /** @param clusterToken empty in a cluster that has none, where every caller is trusted anyway */
    public Receipts(String clusterToken, String cluster) {
        key = "receipts of " + cluster + " " + clusterToken;
    }

    public String issue(Position position) {
        String text = position.timeline() + "/" + position.generation() + "/" + position.run() + "/" + position.index();
        return text + "/" + Hmac.of(key, text);
    }

    /** Empty unless this cluster issued it. */
    public Optional<Position> verified(String receipt) {
        Matcher parts = FORM.matcher(receipt);
        return parts.matches() && Hmac.same(Hmac.of(key, parts.group(1)), parts.group(6))
                ? stated(receipt)
                : Optional.empty();
    }

    /** What a receipt says, for a holder who has no key to check it with. */
    static Optional<Position> stated(String receipt) {
        Matcher parts = FORM.matcher(receipt);
        return parts.matches()
                ? Optional.of(new Position(
                        parts.group(2),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(parts.group(4)),
                        Long.parseLong(parts.group(5))))
                : Optional.empty();
    }
}
