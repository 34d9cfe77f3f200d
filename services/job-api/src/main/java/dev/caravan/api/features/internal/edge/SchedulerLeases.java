package dev.caravan.api.features.internal.edge;

import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.LeaseRenewals;
import dev.caravan.api.store.edge.Store;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.ledger.plans.LeaseRules;
import dev.caravan.ledger.state.State;
import dev.caravan.model.eval.Lease;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;

/** This class grants and renews the scheduler's lease. Only a change of holder is a commit; a renewal is a mark. */
@Singleton
class SchedulerLeases {
    private final Store store;
    private final LeaseRenewals renewals;

    SchedulerLeases(Store store, LeaseRenewals renewals) {
        this.store = store;
        this.renewals = renewals;
    }

    Uni<LeaseRequest.Answer> bid(LeaseRequest bid) {
        return store.sync().chain(() -> {
            State state = store.state();
            Lease lease = state.lease().orElse(null);
            if (lease == null
                    || (lease.url().equals(bid.url()) && !lease.process().equals(bid.process()))) {
                return take(bid, 0);
            }
            LeaseRequest.Answer answer = bid.answer(lease, state.timeline());
            long now = System.currentTimeMillis();
            if (answer.held()) {
                return renewals.record(now).replaceWith(answer);
            }
            return renewals.last().chain(renewed -> {
                long silence = now - Math.max(renewed, lease.grantedAt().toEpochMilli());
                return silence > LeaseRequest.TERM.toMillis()
                        ? take(bid, lease.epoch())
                        : Uni.createFrom().item(answer);
            });
        });
    }

    private Uni<LeaseRequest.Answer> take(LeaseRequest bid, long lapsedEpoch) {
        return store.commit(Write.of(draft -> LeaseRules.bid(draft, bid, lapsedEpoch)))
                .map(Write.Done::value);
    }
}
