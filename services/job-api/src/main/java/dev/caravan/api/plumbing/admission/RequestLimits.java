package dev.caravan.api.plumbing.admission;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** These limits bound the size of one request, and the number and bytes of all that are in progress. */
public final class RequestLimits {
    static final long MAX_BYTES_IN_PROGRESS = 256L << 20;

    private final long maxBody;
    private final int maxWaiting;
    private final int maxActive;
    private int waiting;
    private int active;
    private long bodyBytes;

    /** Requests that only wait have a limit of their own, so that they never keep a write out. */
    public RequestLimits(long maxBody, int maxWaiting, int maxActive) {
        this.maxBody = maxBody;
        this.maxWaiting = maxWaiting;
        this.maxActive = maxActive;
    }

    /** The other services and probes of health are let in however busy job-api is. An agent bounds its own connections. */
    public static boolean counts(AccessRule rule) {
        return !rule.is(Trait.INTERNAL) && !rule.is(Trait.FORWARDED) && !rule.is(Trait.PROBE);
    }

    /** Says why a body is too large, if it is. The function gives empty text for a header that is absent. */
    public Optional<String> oversize(UnaryOperator<String> header) {
        long bytes = bodyBytes(header);
        return bytes > maxBody
                ? Optional.of("the request body is too large: %d bytes, and the limit is %d".formatted(bytes, maxBody))
                : Optional.empty();
    }

    /** Gives nothing if there is no room, and otherwise what frees the room, which may be run more than once. */
    public synchronized Optional<Runnable> enter(
            AccessRule rule, String method, boolean hasIndex, UnaryOperator<String> header) {
        boolean waits = method.equals("GET") && (rule.is(Trait.STREAMS) || hasIndex);
        long bytes = bodyBytes(header);
        if ((waits ? waiting >= maxWaiting : active >= maxActive) || bodyBytes + bytes > MAX_BYTES_IN_PROGRESS) {
            return Optional.empty();
        }
        count(waits, 1, bytes);
        var left = new AtomicBoolean();
        return Optional.of(() -> {
            if (!left.getAndSet(true)) {
                count(waits, -1, -bytes);
            }
        });
    }

    /** A body of unknown length counts as an eighth of the largest. */
    private long bodyBytes(UnaryOperator<String> header) {
        String length = header.apply("Content-Length");
        if (!length.isEmpty()) {
            return Long.parseLong(length);
        }
        return header.apply("Transfer-Encoding").isEmpty() ? 0 : maxBody / 8;
    }

    private synchronized void count(boolean waits, int requests, long bytes) {
        if (waits) {
            waiting += requests;
        } else {
            active += requests;
        }
        bodyBytes += bytes;
    }
}
