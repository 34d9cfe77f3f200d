package dev.caravan.agent.node;

import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.internal.ShutdownDrain;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A self-drain moves a node's work away before its host shuts down, and makes the node eligible again afterwards. */
final class SelfDrain {
    private static final System.Logger LOG = System.getLogger(SelfDrain.class.getName());
    private static final Duration LOOK = Duration.ofMillis(500);
    private static final int SINCE_FORMAT = 2;

    private final NodeId id;
    private final JobApiClient api;
    private final BooleanSupplier kafkaAnswers;
    private final Duration patience;
    private volatile @Nullable Node committed;

    /** @param patience how long the cluster may be out of reach before a drain is given up */
    SelfDrain(NodeId id, JobApiClient api, BooleanSupplier kafkaAnswers, Duration patience) {
        this.id = id;
        this.api = api;
        this.kafkaAnswers = kafkaAnswers;
        this.patience = patience;
    }

    void heard(Node node) {
        committed = node;
    }

    /**
     * Returns once the drain is over, or cannot be had.
     *
     * @param stopTime how long allocations may take to stop after the deadline
     */
    void run(ShutdownDrain.Terms terms, Duration stopTime) throws InterruptedException {
        Instant end = terms.deadline().isZero()
                ? Instant.MAX
                : Instant.now().plus(terms.deadline()).plus(stopTime);
        Instant reached = Instant.now();
        long begun = 0;
        for (; Instant.now().isBefore(end); Thread.sleep(LOOK)) {
            try {
                if (begun == 0) {
                    begun = begin(terms);
                }
                Node node = committed;
                if (node != null && node.modifyIndex() >= begun && node.drainStrategy() == null) {
                    LOG.log(Level.INFO, "The node's drain is over");
                    return;
                }
                requireCluster();
                reached = Instant.now();
            } catch (IOException e) {
                if (e instanceof JobApiClient.Refused || Instant.now().isAfter(reached.plus(patience))) {
                    LOG.log(Level.WARNING, "The node cannot be drained, so its tasks stop here: {0}", e.toString());
                    return;
                }
            }
        }
        LOG.log(Level.WARNING, "The node is not drained after its deadline, so its tasks stop here");
    }

    /** Undoes the drain of an earlier shutdown, if the node still has one. */
    void end() throws IOException, InterruptedException {
        Node node = committed;
        LastDrain last = node == null ? null : node.lastDrain();
        if (last != null && last.meta().containsKey(LastDrain.AFTER_SHUTDOWN) && api.formatLevel() >= SINCE_FORMAT) {
            api.put(ShutdownDrain.PATH, new ShutdownDrain(id, null), ShutdownDrain.Applied.class);
        }
    }

    private long begin(ShutdownDrain.Terms terms) throws IOException, InterruptedException {
        if (committed == null) {
            throw new IOException("this agent has not heard from job-api");
        }
        if (api.formatLevel() < SINCE_FORMAT) {
            throw new IOException("the cluster's format level is below " + SINCE_FORMAT);
        }
        return api.put(ShutdownDrain.PATH, new ShutdownDrain(id, terms), ShutdownDrain.Applied.class)
                .index();
    }

    private void requireCluster() throws IOException, InterruptedException {
        if (!kafkaAnswers.getAsBoolean()) {
            throw new IOException("Kafka does not answer");
        }
        api.revisions(Set.of(id));
    }
}
