package dev.caravan.scheduler.engine;

import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.cluster.EventFrame;
import dev.caravan.events.internal.LeaseRequest;
import dev.caravan.events.plan.DryRun;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.scheduler.state.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler from standby to active and back. Tell it what arrives, then call {@link #advance} and do what that says.
 * One thread at a time may use it.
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
    private @Nullable Mirror mirror;
    private @Nullable Term term;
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
            if (term != null) {
                // Its mirror is charged with placements that may never be committed.
                term = null;
                mirror = null;
            }
        }
        behind |= mirror == null;
    }

    public void onSnapshot(ClusterSnapshot snapshot, Instant now) {
        fetching = false;
        nextFetch = now.plus(SNAPSHOT_PAUSE);
        boolean continues = mirror != null && mirror.isOn(snapshot.timeline());
        // A replica of job-api that lags may answer with less than has been seen already.
        if (!behind || (mirror != null && continues && snapshot.index() < mirror.index())) {
            return;
        }
        mirror = new Mirror(snapshot);
        if (term != null && continues) {
            term.repair(mirror, now);
        } else {
            term = null;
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
        if (mirror != null && !behind) {
            if (term == null ? mirror.read(frame, Cluster.Observer.NONE) : term.read(mirror, frame, now)) {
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
        if (term != null) {
            term.hear(heartbeat, now);
        }
    }

    /** Until it is, heartbeats need not be read. */
    public boolean isActive() {
        return term != null;
    }

    /** Whether it holds the cluster's state with nothing missing, and so could decide at once. */
    public boolean isFollowing() {
        return mirror != null && !behind;
    }

    public Output advance(Instant now) {
        if (term == null && lease != null && mirror != null && hasSeen(mirror, lease)) {
            term = new Term(lease.epoch(), mirror, heartbeatGrace, random, now);
        }
        boolean fetch = behind && !fetching && !now.isBefore(nextFetch);
        fetching |= fetch;
        Output output = term == null
                ? new Output(List.of(), null, fetch, List.of(), Instant.MAX)
                : term.advance(now, !behind, fetch);
        return behind && !fetching && nextFetch.isBefore(output.wakeAt())
                ? new Output(output.plans(), output.probe(), false, output.troubles(), nextFetch)
                : output;
    }

    /** Empty until this scheduler is active and has seen the commit that the question names. */
    public Optional<DryRun.Result> dryRun(DryRun question, Instant now) {
        return term == null || mirror == null || behind || mirror.index() < question.index()
                ? Optional.empty()
                : Optional.of(term.dryRun(question.job(), now));
    }

    /** Only then does it hold all that the previous scheduler's plans did. */
    private boolean hasSeen(Mirror state, LeaseRequest.Answer grant) {
        return !behind && state.isOn(grant.timeline()) && state.index() >= grant.index();
    }

    private List<EventFrame> takeHeld() {
        List<EventFrame> frames = List.copyOf(held);
        held.clear();
        heldEvents = 0;
        return frames;
    }
}
