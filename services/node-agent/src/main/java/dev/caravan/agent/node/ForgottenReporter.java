package dev.caravan.agent.node;

import dev.caravan.agent.alloc.Allocations;
import dev.caravan.events.internal.ForgottenReport;
import dev.caravan.events.internal.JobApiClient;
import dev.caravan.model.alloc.ForgottenAllocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** This reporter tells job-api what runs here that a restored database has forgotten, and stops what job-api asks it to. */
final class ForgottenReporter {
    /** An allocation that ends by itself tells nobody, so the list is looked at this often. */
    private static final Duration LOOK = Duration.ofSeconds(1);

    private static final int OUTDATED = 409;

    private final NodeId node;
    private final Allocations allocations;
    private final Membership membership;
    private final JobApiClient api;
    private final Runnable onStop;
    private final Semaphore nodeChanged = new Semaphore(0);
    private volatile long nodeIndex;
    private long answeredAtIndex;
    private @Nullable ForgottenReport answered;

    ForgottenReporter(NodeId node, Allocations allocations, Membership membership, JobApiClient api, Runnable onStop) {
        this.node = node;
        this.allocations = allocations;
        this.membership = membership;
        this.api = api;
        this.onStop = onStop;
    }

    /** job-api changes the node's record when one of them is to stop. */
    void heard(Node committed) {
        if (committed.modifyIndex() != nodeIndex) {
            nodeIndex = committed.modifyIndex();
            nodeChanged.release();
        }
    }

    /** An empty list is sent once too, since the database may hold an earlier one. */
    void reportIfDue() throws IOException, InterruptedException {
        var _ = nodeChanged.tryAcquire(LOOK.toMillis(), TimeUnit.MILLISECONDS);
        nodeChanged.drainPermits();
        long index = nodeIndex;
        var report = new ForgottenReport(node, membership.session(), allocations.timeline(), allocations.forgotten());
        boolean due = !report.equals(answered)
                || (index != answeredAtIndex && !report.allocations().isEmpty());
        if (!due || report.timeline().isEmpty() || api.formatLevel() < ForgottenReport.FORMAT) {
            return;
        }
        try {
            List<AllocId> stop = api.put(ForgottenReport.PATH, report, ForgottenReport.Answer.class)
                    .stop();
            for (ForgottenAllocation each : report.allocations()) {
                if (stop.contains(each.id()) && !each.stopping()) {
                    allocations.stopUnknown(each.id());
                    onStop.run();
                }
            }
            answered = report;
            answeredAtIndex = index;
        } catch (JobApiClient.Refused e) {
            // After a restore this agent is about to register again and to fetch a snapshot.
            if (e.status() != OUTDATED) {
                throw e;
            }
        }
    }
}
