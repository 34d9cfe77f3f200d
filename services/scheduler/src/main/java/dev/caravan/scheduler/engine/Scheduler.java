package dev.caravan.scheduler.engine;

import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.plan.DryRun;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.scheduler.state.ClusterState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * This state machine takes a scheduler from standby to active and back. Tell it what arrives, then call {@link
 * #advance} and do what that says. One thread at a time may use it.
 */
public final class Scheduler {
    /** Frames that arrive while a snapshot is fetched may be newer than it. Losing some costs only another snapshot. */
    private static final int HELD_EVENTS = 20_000;

    private static final Duration SNAPSHOT_PAUSE = Duration.ofMillis(250);

    private final Duration heartbeatGrace;
    private final RandomGenerator random;
    private final Deque<EventFrame> held = new ArrayDeque<>();
    private int heldEvents;
    private LeaseRequest.@Nullable Answer lease;
    private @Nullable CommittedState committed;
    private @Nullable ActiveEpoch active;
    private boolean behind;
    private boolean fetching;
    private Instant nextFetch = Instant.MIN;

    public Scheduler(Duration heartbeatGrace, RandomGenerator random) {
        this.heartbeatGrace = heartbeatGrace;
        this.random = random;
    }

    /** An unanswered bid changes nothing: if the lease has passed to another meanwhile, job-api drops our plans. */
    public void onLease(LeaseRequest.Answer answer) {
        if (!answer.equals(lease)) {
            lease = answer.held() ? answer : null;
            if (active != null) {
                // The epoch's state is charged with placements that may never be committed.
                active = null;
                committed = null;
            }
        }
        behind |= committed == null;
    }

    public void onSnapshot(ClusterSnapshot snapshot, Instant now) {
        fetching = false;
        nextFetch = now.plus(SNAPSHOT_PAUSE);
        boolean continues = committed != null && committed.isOn(snapshot.timeline());
        // A replica of job-api that lags may answer with less than has been seen already.
        if (!behind || (committed != null && continues && snapshot.index() < committed.index())) {
            return;
        }
        committed = new CommittedState(snapshot);
        if (active != null && continues) {
            active.repair(committed, now);
        } else {
            active = null;
        }
        behind = false;
        takeHeld().stream()
                .filter(frame -> frame.timeline().equals(snapshot.timeline()))
                .forEach(frame -> onFrame(frame, now));
    }

    public void onSnapshotFailed(Instant now) {
        fetching = false;
        nextFetch = now.plus(SNAPSHOT_PAUSE);
    }

    public void onFrame(EventFrame frame, Instant now) {
        if (committed != null && !behind) {
            if (active == null
                    ? committed.read(frame, ClusterState.Observer.NONE)
                    : active.read(committed, frame, now)) {
                return;
            }
            behind = true;
        }
        held.add(frame);
        heldEvents += 1 + frame.events().size();
        while (heldEvents > HELD_EVENTS) {
            heldEvents -= 1 + held.remove().events().size();
        }
    }

    /** Distrusts the view, as after a record that could not be read or applied, until a snapshot replaces it. */
    public void onDamage() {
        behind = true;
    }

    public void onHeartbeat(Heartbeat heartbeat, Instant now) {
        if (active != null) {
            active.hear(heartbeat, now);
        }
    }

    /** Until this scheduler is active, heartbeats need not be read. */
    public boolean isActive() {
        return active != null;
    }

    /** Returns whether this scheduler holds the cluster's state with nothing missing, and so could decide at once. */
    public boolean isFollowing() {
        return committed != null && !behind;
    }

    /** How long its plans have gone without any outcome. It is zero while none is under way. */
    public Duration planWait(Instant now) {
        return active == null ? Duration.ZERO : active.planWait(now);
    }

    public SchedulerOutput advance(Instant now) {
        if (active == null && lease != null && committed != null && hasSeen(committed, lease)) {
            active = new ActiveEpoch(lease.epoch(), committed, heartbeatGrace, random, now);
        }
        boolean fetch = behind && !fetching && !now.isBefore(nextFetch);
        fetching |= fetch;
        SchedulerOutput output = active == null
                ? new SchedulerOutput(List.of(), null, fetch, List.of(), Instant.MAX)
                : active.advance(now, !behind, fetch);
        return behind && !fetching && nextFetch.isBefore(output.wakeAt())
                ? new SchedulerOutput(output.plans(), output.probe(), false, output.problems(), nextFetch)
                : output;
    }

    /** Returns empty until this scheduler is active and has seen the commit that the question names. */
    public Optional<DryRun.Result> dryRun(DryRun question, Instant now) {
        return active == null || committed == null || behind || committed.index() < question.index()
                ? Optional.empty()
                : Optional.of(active.dryRun(question.job(), now));
    }

    /** Only a state that has reached the grant holds all that the previous scheduler's plans did. */
    private boolean hasSeen(CommittedState state, LeaseRequest.Answer grant) {
        return !behind && state.isOn(grant.timeline()) && state.index() >= grant.index();
    }

    private List<EventFrame> takeHeld() {
        List<EventFrame> frames = List.copyOf(held);
        held.clear();
        heldEvents = 0;
        return frames;
    }
}
