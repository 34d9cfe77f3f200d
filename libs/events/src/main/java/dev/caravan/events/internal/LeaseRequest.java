package dev.caravan.events.internal;

import dev.caravan.model.eval.Lease;
import dev.caravan.model.format.Format;
import java.net.URI;
import java.time.Duration;

/**
 * A lease request is a scheduler's bid to be the active one, or to stay it. Sent about once a second.
 *
 * @param url where it answers dry runs. It is also its identity: a scheduler restarted at the holder's URL takes over at
 *     once, while any other waits for the lease to lapse
 * @param process random for each process
 */
@Format("lease-request")
public record LeaseRequest(URI url, String process) {
    public static final Duration TERM = Duration.ofSeconds(3);

    public Answer answer(Lease lease, String timeline) {
        return new Answer(process.equals(lease.process()), lease.epoch(), timeline, lease.grantIndex());
    }

    /**
     * Every renewal gets the same.
     *
     * @param held whether the asker holds {@code epoch}. In a new one, number plans from 1
     * @param index the commit that began the epoch, after which no plan of an earlier one is accepted
     */
    @Format("lease-answer")
    public record Answer(boolean held, long epoch, String timeline, long index) {}
}
