package dev.caravan.ledger.plans;

import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.ledger.state.Draft;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;

/**
 * These rules decide who may send plans. Safety rests on the epoch alone; the clock only decides when a standby gets
 * its turn.
 */
public final class LeaseRules {
    private LeaseRules() {}

    /** @param lapsedEpoch an epoch whose holder was found to have stopped renewing, or 0 */
    public static LeaseRequest.Answer bid(Draft draft, LeaseRequest bid, long lapsedEpoch) {
        Lease lease = draft.state().lease().orElse(null);
        if (lease == null
                || (!lease.process().equals(bid.process())
                        && (lease.epoch() == lapsedEpoch || lease.url().equals(bid.url())))) {
            long epoch = lease == null ? 1 : lease.epoch() + 1;
            lease = new Lease(epoch, bid.url(), bid.process(), draft.now(), draft.index(), 0);
            draft.put(Kind.LEASE, lease, Cause.INTERNAL);
        }
        return bid.answer(lease, draft.state().timeline());
    }
}
