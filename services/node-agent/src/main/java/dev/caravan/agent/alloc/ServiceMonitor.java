package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.LifecycleRules;
import dev.caravan.agent.alloc.rules.RestartOrder;
import dev.caravan.agent.alloc.rules.TaskEvents;
import dev.caravan.agent.checks.CheckRestartRule;
import dev.caravan.agent.checks.CheckRunner;
import dev.caravan.agent.driver.Command;
import dev.caravan.agent.driver.Run;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.Provider;
import dev.caravan.workload.Probe;
import dev.caravan.workload.Registration;
import dev.caravan.workload.Resolution;
import dev.caravan.workload.ResolvedCheck;
import dev.caravan.workload.Workload;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A service monitor does the agent's part for an allocation's services: it resolves them, runs the local checks and
 * applies {@code check_restart}.
 */
final class ServiceMonitor implements AutoCloseable {
    /** A watched check belongs to one run, so a new run's results start afresh. */
    private record Watched(CheckRunner.Subject subject, Instant since) {}

    private static final System.Logger LOG = System.getLogger(ServiceMonitor.class.getName());

    private final AllocState state;
    private final NodeServices nodeServices;
    private final Map<String, TaskRunner> tasks;
    private final Map<Watched, CheckRunner> runners = new ConcurrentHashMap<>();
    private final Map<Watched, Instant> failingSince = new HashMap<>();
    private final Object publishing = new Object();
    private List<Watched> watched = List.of();
    private List<Object> resolvedFrom = List.of();

    ServiceMonitor(AllocState state, NodeServices nodeServices, Map<String, TaskRunner> tasks) {
        this.state = state;
        this.nodeServices = nodeServices;
        this.tasks = tasks;
    }

    /** The group's own services need no task, so one that cannot be registered keeps the tasks from starting. */
    void requireGroupServices() throws IOException {
        var unresolved =
                state.workload(nodeServices.node().get()).groupServices().unresolved();
        if (!unresolved.isEmpty()) {
            throw new IOException(
                    unresolved.stream().map(Resolution.Unresolved::message).collect(Collectors.joining("; ")));
        }
    }

    /** Acts on the present state. Returns how soon to do so again if nothing changes. */
    Optional<Duration> update() throws InterruptedException {
        Workload workload = state.workload(nodeServices.node().get());
        Allocation now = workload.allocation();
        Set<String> ready = tasks.values().stream()
                .filter(TaskRunner::variablesAreKnown)
                .map(TaskRunner::name)
                .collect(Collectors.toSet());
        List<Object> latest = List.of(
                state.jobHash(),
                now.groupServing(),
                now.taskStates().values().stream()
                        .map(task -> Arrays.asList(task.serving(), task.startedAt()))
                        .toList(),
                ready);
        if (!latest.equals(resolvedFrom)) {
            resolvedFrom = latest;
            tasks.values().forEach(TaskRunner::updateServiceVariables);
            resolve(state.workload(workload.node()), ready);
        }
        var waits = new ArrayList<Duration>();
        for (Watched each : watched) {
            applyCheckRestart(each).ifPresent(waits::add);
        }
        return waits.stream().min(Comparator.naturalOrder());
    }

    List<CheckRunner.Latest> latest() {
        return runners.values().stream()
                .map(CheckRunner::latest)
                .filter(it -> it.subject().service().provider() == Provider.NOMAD)
                .toList();
    }

    @Override
    public void close() {
        runners.values().forEach(CheckRunner::close);
        runners.clear();
    }

    /** @param ready the tasks whose variables are known. A service of another may yet come to be resolved */
    private void resolve(Workload workload, Set<String> ready) {
        Resolution resolution = workload.registrations();
        for (Resolution.Unresolved each : resolution.unresolved()) {
            TaskEvent event = TaskEvents.now("Setup Failure", each.message()).withFailsTask(true);
            if (each.task() == null) {
                state.addEventToAll(event);
            } else if (ready.contains(each.task())) {
                state.addEvent(each.task(), event);
            }
        }
        watched = resolution.services().stream()
                .flatMap(service -> service.checks().stream()
                        .map(check -> new Watched(
                                new CheckRunner.Subject(service, check), startOf(service, workload.allocation()))))
                .toList();
        failingSince.keySet().retainAll(watched);
        for (Watched gone : List.copyOf(runners.keySet())) {
            if (watched.stream().noneMatch(each -> isSameProbe(each, gone))) {
                Objects.requireNonNull(runners.remove(gone)).close();
            }
        }
        for (Watched each : watched) {
            if (each.subject().runsHere() && runners.keySet().stream().noneMatch(it -> isSameProbe(it, each))) {
                var runner = new CheckRunner(each.subject(), this::script, nodeServices.consul(), this::publish);
                runners.put(each, runner);
                runner.start();
            }
        }
        publish();
    }

    /** A change of tags, as at a promotion, must leave the check and its status alone. */
    private static boolean isSameProbe(Watched one, Watched other) {
        ResolvedCheck check = one.subject().check();
        return one.since().equals(other.since())
                && check.key().equals(other.subject().check().key())
                && check.probe().equals(other.subject().check().probe());
    }

    private void publish() {
        synchronized (publishing) {
            var results = new HashMap<CheckKey, CheckResult>();
            latest().forEach(it -> it.result()
                    .ifPresent(result -> results.put(it.subject().check().key(), result)));
            state.setChecks(this, results);
        }
    }

    private Command script(Probe.Script script) throws IOException, InterruptedException {
        TaskRunner task = Objects.requireNonNull(tasks.get(script.task()));
        Run run =
                task.awaitCurrent().orElseThrow(() -> new IOException("task \"" + script.task() + "\" is not running"));
        return task.execScript(run, script.commandLine(task.environment()));
    }

    /** Restarts the tasks behind a check that has failed for long enough, or says how long that will take. */
    private Optional<Duration> applyCheckRestart(Watched each) throws InterruptedException {
        ResolvedCheck check = each.subject().check();
        Optional<CheckRestartRule> rule = CheckRestartRule.of(check.declared());
        if (rule.isEmpty()) {
            return Optional.empty();
        }
        boolean own = each.subject().service().provider() == Provider.NOMAD;
        CheckResult result = (own
                        ? state.status().agentChecks()
                        : state.assigned().registrations().checks())
                .get(check.key());
        if (result == null || !rule.get().isFailing(result.status())) {
            failingSince.remove(each);
            return Optional.empty();
        }
        Instant now = Instant.now();
        Instant due = rule.get().due(each.since(), failingSince.computeIfAbsent(each, _ -> now));
        if (now.isBefore(due)) {
            return Optional.of(Duration.between(now, due));
        }
        if (!own && !isStillFailing(check, rule.get())) {
            failingSince.put(each, now);
            return Optional.of(check.declared().interval());
        }
        var order = new RestartOrder("healthcheck: check \"" + check.name() + "\" unhealthy", true);
        String task = each.subject().service().task();
        if (task == null) {
            TaskRunner.restartJointly(state, tasks.values(), order);
        } else {
            Optional.ofNullable(tasks.get(task)).ifPresent(it -> it.restart(order));
        }
        watched = watched.stream().filter(other -> !other.equals(each)).toList();
        return Optional.empty();
    }

    /** A committed result goes stale while the control plane is away, and no outage of ours may restart a task. */
    private boolean isStillFailing(ResolvedCheck check, CheckRestartRule rule) throws InterruptedException {
        try {
            return nodeServices
                    .consul()
                    .statusOf(check.id())
                    .filter(rule::isFailing)
                    .isPresent();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "Cannot ask Consul about a check of allocation {0}: {1}", state.id(), e);
            return false;
        }
    }

    /** Returns when the service's task started. For a group's service, that is the latest start of a main task. */
    private Instant startOf(Registration service, Allocation allocation) {
        return state.group().tasks().stream()
                .filter(task -> service.task() == null
                        ? LifecycleRules.isMain(task)
                        : task.name().equals(service.task()))
                .flatMap(task -> Stream.ofNullable(allocation
                        .taskStates()
                        .getOrDefault(task.name(), TaskState.PENDING)
                        .startedAt()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }
}
