package dev.caravan.api.features.why;

import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.DisconnectWait;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.eval.EvalStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.LifecycleHook;
import dev.caravan.model.json.Nanos;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.GroupOutline;
import dev.caravan.model.outline.JobOutline;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * This class finds what is known against one allocation. Texts name no id or time, so that those of several can be
 * told as one.
 */
record AllocationObstacles(State state, JobOutline job, Allocation allocation, Instant now) {
    private static final Duration OVERDUE = Duration.ofSeconds(5);

    /** A task that has run this long since its last restart is taken to have recovered. */
    private static final Duration RECOVERED = Duration.ofMinutes(1);

    Stream<Obstacle> all() {
        return Stream.concat(DrainObstacles.of(state, allocation, now), own());
    }

    private Stream<Obstacle> own() {
        if (allocation.isLive() && allocation.clientStatus() == ClientStatus.UNKNOWN) {
            return Stream.of(unknown());
        }
        if (allocation.desiredStatus() == DesiredStatus.EVICT
                && allocation.nextAllocation() == null
                && allocation.jobVersion() == job.version()) {
            return Stream.of(obstacle(
                    Obstacle.Stage.PLACEMENT,
                    "an allocation was preempted by "
                            + Optional.ofNullable(allocation.preemptedByJob())
                                    .map(it -> it.toldTo(job.namespace()))
                                    .orElse("another job"),
                    "raise this job's priority, or add a node"));
        }
        if (allocation.isLive()) {
            return Stream.of(notYetReported(), tasks(), registrations(), checks(), verdict())
                    .flatMap(found -> found);
        }
        boolean leftEmpty = allocation.clientStatus() == ClientStatus.FAILED
                && allocation.desiredStatus() == DesiredStatus.RUN
                && allocation.nextAllocation() == null
                && allocation.jobVersion() == job.version();
        return leftEmpty ? Stream.concat(tasks(), Stream.of(replacement())) : Stream.empty();
    }

    /** Its last report is too old to tell of. */
    private Obstacle unknown() {
        Node node = state.node(allocation.nodeId())
                .filter(it -> it.status().isSilent())
                .orElse(null);
        DisconnectWait patience = DisconnectWait.with(allocation, job).orElse(null);
        if (node == null || patience == null) {
            return obstacle(
                    Obstacle.Stage.HEALTH, "its node was silent, and the scheduler is about to decide what stays", "");
        }
        String meanwhile = allocation.isHandingOver()
                ? "a replacement stands in"
                : patience.replacesMeanwhile()
                        ? "no replacement is placed yet"
                        : "its disconnect and reschedule blocks allow no replacement";
        String until = patience.end(node).map(end -> "it is given up at " + end).orElse("it is never given up");
        return obstacle(
                Obstacle.Stage.HEALTH,
                "its node is disconnected, so its state is unknown: " + meanwhile + ", and " + until,
                "bring the node back, or give the allocation up with `nomad alloc stop`");
    }

    private Stream<Obstacle> notYetReported() {
        if (!allocation.taskStates().isEmpty()) {
            return Stream.empty();
        }
        return Stream.of(
                isOverdue(allocation.createTime())
                        ? obstacle(
                                Obstacle.Stage.START,
                                "the node's agent has not taken it up",
                                "check that the agent runs, and that it reaches job-api and Kafka")
                        : obstacle(Obstacle.Stage.START, "it has just been placed", ""));
    }

    private Stream<Obstacle> tasks() {
        return new TreeMap<>(allocation.taskStates())
                .entrySet().stream().flatMap(it -> task(it.getKey(), it.getValue()).stream());
    }

    private Optional<Obstacle> task(String name, TaskState task) {
        Instant restarted = task.lastRestart();
        boolean looping = task.restarts() > 0
                && (task.state() == TaskState.Phase.PENDING
                        || (restarted != null && restarted.plus(RECOVERED).isAfter(now)));
        Optional<TaskEvent> cause = task.cause();
        String said = cause.map(event -> ": " + event.displayMessage()).orElse("");
        if (task.failed() || (looping && task.state() != TaskState.Phase.DEAD)) {
            String remedy =
                    cause.filter(event -> event.type().equals("Terminated")).isPresent()
                            ? "read its output: `caravan logs --stderr %s`"
                                    .formatted(allocation.id().value().substring(0, 8))
                            : "mend that, and submit the job again";
            return Optional.of(obstacle(
                    Obstacle.Stage.START,
                    "task \"" + name + (task.failed() ? "\" failed" : "\" was restarted") + said,
                    remedy));
        }
        boolean starting = task.state() == TaskState.Phase.PENDING && allocation.isLive() && !isPoststop(name);
        return task.events().reversed().stream()
                .filter(_ -> starting)
                .findFirst()
                .map(last -> obstacle(
                        Obstacle.Stage.START,
                        "task \"" + name + "\" has not started yet: " + last.displayMessage(),
                        ""));
    }

    private Obstacle replacement() {
        Optional<Instant> due = Optional.ofNullable(allocation.followupEvalId())
                .flatMap(state::evaluation)
                .filter(it -> it.status() == EvalStatus.PENDING)
                .map(Evaluation::waitUntil);
        String remedy = "`nomad job eval -force-reschedule` replaces it now";
        return obstacle(
                Obstacle.Stage.START,
                due.isPresent()
                        ? "a failed allocation waits out its reschedule delay"
                        : "a failed allocation is not replaced: its reschedule block allows no more attempts",
                remedy);
    }

    private Stream<Obstacle> registrations() {
        boolean unconfirmed = group().filter(GroupOutline::usesConsul).isPresent()
                && allocation.clientStatus() == ClientStatus.RUNNING
                && !allocation.isRegistrationConfirmed()
                && allocation.registrations().refusals().isEmpty()
                && isOverdue(allocation.modifyTime());
        return unconfirmed
                ? Stream.of(obstacle(
                        Obstacle.Stage.REGISTRATION,
                        "consul-sync has not confirmed its services",
                        "check that a consul-sync runs, and that it serves this node"))
                : allocation.registrations().refusals().stream()
                        .map(it -> obstacle(
                                Obstacle.Stage.REGISTRATION,
                                "service \"" + it.service() + "\": " + it.reason(),
                                "mend that; it is tried again unaided"));
    }

    private Stream<Obstacle> checks() {
        CheckResult firewall = allocation.agentChecks().get(CheckKey.FIREWALL);
        return Stream.concat(
                        allocation.registrations().checks().values().stream(),
                        allocation.agentChecks().values().stream())
                .filter(check -> check.status() != CheckStatus.PASSING)
                .sorted(Comparator.comparing(CheckResult::name))
                .map(check -> check.equals(firewall)
                        ? obstacle(
                                Obstacle.Stage.HEALTH,
                                check.output(),
                                "mend iptables on the node; the agent tries again unaided")
                        : obstacle(
                                Obstacle.Stage.HEALTH,
                                "check \"%s\" is %s: %s"
                                        .formatted(
                                                check.name(),
                                                check.status().name().toLowerCase(Locale.ROOT),
                                                check.output().isEmpty() ? "it has no result yet" : check.output()),
                                check.output().isEmpty() ? "" : "make the task answer it, or correct the check"));
    }

    private Stream<Obstacle> verdict() {
        DeploymentStatus status = allocation.deploymentStatus();
        return status != null && status.isJudgedUnhealthy()
                ? Stream.of(obstacle(Obstacle.Stage.HEALTH, "judged unhealthy: " + status.reason(), ""))
                : Stream.empty();
    }

    private boolean isPoststop(String task) {
        return group().stream()
                .flatMap(group -> group.tasks().stream())
                .filter(it -> it.name().equals(task))
                .flatMap(it -> Stream.ofNullable(it.lifecycle()))
                .anyMatch(lifecycle -> lifecycle.hook() == LifecycleHook.POSTSTOP);
    }

    private Optional<GroupOutline> group() {
        return state.version(job.key(), allocation.jobVersion())
                .flatMap(version -> version.group(allocation.taskGroup()));
    }

    private boolean isOverdue(long sinceNanos) {
        return Nanos.toInstant(sinceNanos).plus(OVERDUE).isBefore(now);
    }

    private Obstacle obstacle(Obstacle.Stage stage, String text, String remedy) {
        return Obstacle.on(allocation, stage, text, remedy);
    }
}
