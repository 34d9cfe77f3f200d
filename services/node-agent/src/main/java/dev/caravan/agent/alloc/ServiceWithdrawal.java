package dev.caravan.agent.alloc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.Provider;
import dev.caravan.model.job.Task;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A service withdrawal takes a task's services out of the catalog before that task is signalled. */
record ServiceWithdrawal(AllocState state, NodeServices nodeServices) {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    /**
     * Waits until consul-sync has confirmed that the services which the status no longer serves are gone, but only so
     * long: an unreachable Consul must not keep a task from stopping.
     *
     * @param tasks those that are about to be signalled
     */
    void awaitRemoval(List<Task> tasks, boolean withGroup) throws InterruptedException {
        boolean inConsul = Stream.concat(
                        withGroup ? state.group().services().stream() : Stream.empty(),
                        tasks.stream().flatMap(task -> task.services().stream()))
                .anyMatch(service -> service.provider() == Provider.CONSUL);
        Duration limit = nodeServices.stopTimeouts().deregistration();
        Instant end = Instant.now().plus(limit);
        boolean awaited = inConsul
                && !state.record().cutOff()
                && nodeServices.node().get().consul() != null;
        // A new agent has no revision to report until it has heard which one is committed.
        state.await(() -> !awaited || state.assignmentStatus() != AllocState.AssignmentStatus.NOT_HEARD_YET, limit);
        // A stop that job-api committed has ended the registrations already.
        long revision = state.assigned().isLive() ? state.report() : 0;
        if (!awaited) {
            return;
        }
        Duration left = Duration.between(Instant.now(), end);
        boolean unknown = state.assignmentStatus() == AllocState.AssignmentStatus.UNKNOWN_TO_CLUSTER;
        if (!(unknown ? awaitAbsence(left) : state.await(() -> isConfirmed(revision), left))) {
            TaskEvent event = TaskEvents.now(
                    "Deregistration Unconfirmed",
                    "Consul did not confirm the removal of the services within " + TaskEvents.duration(limit)
                            + "; going on without");
            tasks.forEach(task -> state.addEvent(task.name(), event));
            state.report();
        }
    }

    /** Takes one task out, and its group too if that cannot serve without it. */
    void withdrawForRestart(Task task, BooleanSupplier cancelled) throws InterruptedException {
        state.setWithdrawn(task.name(), true);
        boolean withGroup =
                LifecycleRules.isMain(task) && !state.group().services().isEmpty();
        awaitRemoval(List.of(task), withGroup);
        awaitShutdownDelay(withGroup ? state.group().shutdownDelay() : Duration.ZERO, List.of(task), cancelled);
    }

    /** Gives load balancers time to notice. It is cut short once {@code cancelled} holds. */
    void awaitShutdownDelay(Duration delay, List<Task> tasks, BooleanSupplier cancelled) throws InterruptedException {
        BooleanSupplier skipped =
                () -> state.assigned().desiredTransition().noShutdownDelay() || cancelled.getAsBoolean();
        if (delay.isPositive() && !skipped.getAsBoolean()) {
            TaskEvent event = TaskEvents.now(
                    "Waiting for shutdown delay",
                    "Waiting for shutdown_delay of " + TaskEvents.duration(delay) + " before killing the task.");
            tasks.forEach(task -> state.addEvent(task.name(), event));
            state.report();
            state.await(skipped, delay);
        }
    }

    /** The cluster can confirm nothing of an allocation that it does not know, so Consul itself is asked. */
    private boolean awaitAbsence(Duration limit) throws InterruptedException {
        for (Instant end = Instant.now().plus(limit); Instant.now().isBefore(end); Thread.sleep(POLL_INTERVAL)) {
            try {
                if (nodeServices.consul().entriesOf(state.id()).values().stream()
                        .allMatch(JsonNode::isEmpty)) {
                    return true;
                }
            } catch (IOException away) {
                return false;
            }
        }
        return false;
    }

    private boolean isConfirmed(long revision) {
        Allocation committed = state.assigned();
        return switch (state.assignmentStatus()) {
            case NOT_HEARD_YET -> false;
            case REMOVED, UNKNOWN_TO_CLUSTER -> true;
            case ASSIGNED ->
                (!committed.isLive() || committed.statusRevision() >= revision) && committed.isRegistrationConfirmed();
        };
    }
}
