package dev.caravan.scheduler.engine;

import dev.caravan.events.chain.Chain;
import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.cluster.Event;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.plan.PlanOutcome;
import dev.caravan.scheduler.state.ClusterState;
import java.util.List;

/** The committed state is a snapshot with every frame since. A standby keeps one too, to take over at once. */
final class CommittedState {
    private final ClusterState cluster;
    private final String timeline;
    private final Chain<EventFrame> chain;
    private long planEpoch;
    private long planSequence;

    CommittedState(ClusterSnapshot snapshot) {
        cluster = new ClusterState(snapshot);
        timeline = snapshot.timeline();
        chain = new Chain<>(timeline, snapshot.index());
        planEpoch = snapshot.epoch();
        planSequence = snapshot.planSequence();
    }

    ClusterState cluster() {
        return cluster;
    }

    long index() {
        return chain.index();
    }

    boolean isOn(String otherTimeline) {
        return timeline.equals(otherTimeline);
    }

    /** Returns the number of the epoch's last decided plan, or 0. */
    long lastDecided(long epoch) {
        return epoch == planEpoch ? planSequence : 0;
    }

    /** Returns false if something is missing before this frame. */
    boolean read(EventFrame frame, ClusterState.Observer observer) {
        Chain.Outcome<EventFrame> outcome = chain.offer(frame.link(), frame);
        if (outcome instanceof Chain.Next<EventFrame>(List<EventFrame> parts)) {
            apply(parts.stream().flatMap(part -> part.events().stream()).toList(), observer);
        }
        return !(outcome instanceof Chain.Gap);
    }

    private void apply(List<Event> commit, ClusterState.Observer observer) {
        cluster.apply(commit, observer);
        for (Event event : commit) {
            if (event.payload().value() instanceof PlanOutcome decided) {
                planEpoch = decided.epoch();
                planSequence = decided.sequence();
            }
        }
    }
}
