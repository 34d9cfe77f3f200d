package dev.caravan.agent.mesh;

import java.time.Duration;

/**
 * Proxy recovery says what to try next for a proxy that has no configuration: a new connection, then a new process, and
 * so on. With a deadline of 10 s, the pauses after them are 5 to 10 s, 10 to 20 s, 20 to 40 s, and from then on 30 to
 * 60 s.
 */
record ProxyRecovery(int tries) {
    enum Remedy {
        RECONNECT,
        RESTART
    }

    static final ProxyRecovery NONE = new ProxyRecovery(0);
    private static final int LONGEST_IN_DEADLINES = 6;

    /** Returns how soon to look again for what has not come yet: quickly at first, and twice a second in the end. */
    static Duration pollInterval(Duration waited) {
        return Duration.ofMillis(Math.clamp(waited.toMillis() / 4, 50, 500));
    }

    /** A new process cannot help while Consul is away, and no outage of Consul's may stop a task. */
    Remedy remedy(boolean consulAnswers) {
        return consulAnswers && tries % 2 == 1 ? Remedy.RESTART : Remedy.RECONNECT;
    }

    /** @param jitter from 0 to 1. It keeps proxies that stalled together from coming back together */
    Duration pause(Duration deadline, double jitter) {
        long deadlines = Math.min(1L << Math.min(tries, 8), LONGEST_IN_DEADLINES);
        return Duration.ofMillis((long) (deadline.toMillis() * deadlines * (1 + jitter) / 2));
    }

    ProxyRecovery next() {
        return new ProxyRecovery(tries + 1);
    }
}
