package dev.caravan.api.plumbing.admission;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.acl.rules.AccessRule.Trait;
import dev.caravan.api.plumbing.limits.FairQuota;
import dev.caravan.api.plumbing.limits.Overloaded;

/** These limits bound the size of one request, and the number and bytes of those that each caller has in progress. */
public final class RequestLimits {
    static final long MAX_BYTES_IN_PROGRESS = 128L << 20;

    /** A room is what one request has of the limits. */
    public final class Room {
        private final String caller;
        private final FairQuota requests;
        private long bytes;
        private boolean isLeft;

        private Room(String caller, FairQuota requests) {
            this.caller = caller;
            this.requests = requests;
        }

        /** Counts bytes of the body. Throws {@link Overloaded} or {@link TooLarge} if there is no room for it. */
        public synchronized void grow(long more) {
            requireSize(bytes + more);
            if (isLeft || !bodyBytes.take(caller, more)) {
                throw new Overloaded("request bodies in progress");
            }
            bytes += more;
        }

        /** It may be called more than once. */
        public synchronized void leave() {
            if (!isLeft) {
                isLeft = true;
                requests.release(caller, 1);
                bodyBytes.release(caller, bytes);
            }
        }
    }

    /** This failure means that a request's body is over the limit, however idle job-api is. */
    public static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLarge(long bytes, long limit) {
            super(
                    "the request body is too large: %d bytes, and the limit is %d".formatted(bytes, limit),
                    null,
                    false,
                    false);
        }
    }

    private final long maxBody;
    private final FairQuota waiting;
    private final FairQuota active;
    private final FairQuota bodyBytes = new FairQuota(MAX_BYTES_IN_PROGRESS);

    /** Requests that only wait have a limit of their own, so that they never keep a write out. */
    public RequestLimits(long maxBody, int maxWaiting, int maxActive) {
        this.maxBody = maxBody;
        this.waiting = new FairQuota(maxWaiting);
        this.active = new FairQuota(maxActive);
    }

    /** The other services and probes of health are let in however busy job-api is. An agent bounds its own connections. */
    public static boolean counts(AccessRule rule) {
        return !rule.is(Trait.INTERNAL) && !rule.is(Trait.FORWARDED) && !rule.is(Trait.PROBE);
    }

    public long maxBody() {
        return maxBody;
    }

    /** Throws {@link TooLarge} if no request may have such a body. */
    public void requireSize(long bytes) {
        if (bytes > maxBody) {
            throw new TooLarge(bytes, maxBody);
        }
    }

    /** Throws {@link Overloaded} if the caller has no room for another request of this sort. */
    public Room enter(String caller, AccessRule rule, String method, boolean hasIndex) {
        boolean waits = method.equals("GET") && (rule.is(Trait.STREAMS) || hasIndex);
        FairQuota requests = waits ? waiting : active;
        if (!requests.take(caller, 1)) {
            throw new Overloaded("requests in progress");
        }
        return new Room(caller, requests);
    }
}
