package dev.caravan.scheduler.engine.edge;

import dev.caravan.events.Topics;
import dev.caravan.events.plan.Plan;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.trust.Seals;
import dev.caravan.runtime.settings.edge.CommonSettings;
import dev.caravan.scheduler.engine.PlanMessages;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.OnOverflow;

/**
 * The plan sender sends plans and probes to Kafka without waiting. What cannot be sent is dropped, since the scheduler
 * repeats whatever matters.
 */
@Singleton
final class PlanSender {
    private static final class Outlet {
        /** With Kafka away each send waits its turn to fail, so a long queue would only delay the recovery. */
        private static final Duration STALLED = Duration.ofMillis(900);

        private final Emitter<byte[]> emitter;
        private final AtomicInteger unanswered = new AtomicInteger();
        private volatile long lastProgress;

        Outlet(Emitter<byte[]> emitter) {
            this.emitter = emitter;
        }

        void send(byte[] json) {
            if (unanswered.get() == 0) {
                lastProgress = System.nanoTime();
            } else if (System.nanoTime() - lastProgress > STALLED.toNanos()) {
                return;
            }
            unanswered.incrementAndGet();
            emitter.send(Message.of(json, () -> answered(true), _ -> answered(false)));
        }

        private CompletionStage<Void> answered(boolean delivered) {
            if (delivered) {
                lastProgress = System.nanoTime();
            }
            unanswered.decrementAndGet();
            return CompletableFuture.completedFuture(null);
        }
    }

    private final Outlet plans;
    private final Outlet probes;
    private final Seals seals;

    PlanSender(
            CommonSettings settings,
            @Channel("plans") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<byte[]> plans,
            @Channel("probes") @OnOverflow(OnOverflow.Strategy.UNBOUNDED_BUFFER) Emitter<byte[]> probes) {
        seals = Seals.of(settings.token().orElse(""));
        this.plans = new Outlet(plans);
        this.probes = new Outlet(probes);
    }

    void send(Plan plan) {
        plans.send(PlanMessages.write(seals, plan));
    }

    void send(Heartbeat.Probe probe) {
        probes.send(seals.write(Topics.HEARTBEATS, probe));
    }
}
