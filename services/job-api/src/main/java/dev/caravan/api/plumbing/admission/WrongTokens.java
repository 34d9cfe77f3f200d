package dev.caravan.api.plumbing.admission;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** This class counts the wrong tokens from each address, and says how long their refusals are held back. */
public final class WrongTokens {
    static final int UNDELAYED = 10;
    static final int MAX_ADDRESSES = 10_000;
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final Duration DELAY = Duration.ofSeconds(1);

    private final Map<String, Integer> counts = new HashMap<>();
    private Instant periodEnd = Instant.MIN;

    /** The first few of each minute are not delayed, so that a person who mistypes a token hears of it at once. */
    public synchronized Duration delayFor(String address, Instant now) {
        if (now.isAfter(periodEnd)) {
            counts.clear();
            periodEnd = now.plus(PERIOD);
        }
        boolean isCounted = counts.size() < MAX_ADDRESSES || counts.containsKey(address);
        return isCounted && counts.merge(address, 1, Integer::sum) <= UNDELAYED ? Duration.ZERO : DELAY;
    }
}
