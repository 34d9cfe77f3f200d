package dev.caravan.scheduler.world;

import dev.caravan.events.status.AllocationStatus;
import dev.caravan.events.status.Heartbeat;
import dev.caravan.events.status.StatusReport;
import dev.caravan.ledger.state.Change;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.job.Provider;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.node.Node;
import dev.caravan.model.outline.DeclaredCheck;
import dev.caravan.model.outline.GroupOutline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Plays the agents and consul-sync: runs each allocation's {@link Program} and reports what differs from the commits. */
final class Machines {
    final Map<String, Program> programs = new HashMap<>();
    final Set<NodeId> cutOff = new HashSet<>();
    boolean consulAway;

    private final Map<AllocId, Instant> born = new HashMap<>();
    private final Map<AllocId, Instant> stopped = new HashMap<>();

    private final Map<AllocId, Allocation> unsettled = new LinkedHashMap<>();
    /** Those that will report nothing until they, or their program, change. Playing them is most of a simulation's cost. */
    private final Map<AllocId, Program> quiet = new HashMap<>();

    void see(Commit commit) {
        for (Change<?> change : commit.changes()) {
            if (change.value() instanceof Allocation allocation) {
                quiet.remove(allocation.id());
                if (allocation.isSettled()) {
                    unsettled.remove(allocation.id());
                } else {
                    unsettled.put(allocation.id(), allocation);
                }
            }
        }
    }

    private boolean isQuiet(Allocation allocation) {
        return program(allocation).equals(quiet.get(allocation.id()));
    }

    Program program(Allocation allocation) {
        return programs.getOrDefault(allocation.replacementHash(), Program.GOOD);
    }

    List<Heartbeat> heartbeats(State state) {
        List<Node> heard = state.table(Kind.NODE)
                .all()
                .filter(node -> !cutOff.contains(node.id()))
                .toList();
        var beats = new ArrayList<Heartbeat>();
        heard.forEach(node -> beats.add(new Heartbeat.Agent(node.id(), node.session())));
        beats.add(new Heartbeat.ConsulSync(
                consulAway
                        ? Set.of()
                        : state.table(Kind.NODE).all().map(Node::id).collect(Collectors.toSet())));
        return beats;
    }

    List<StatusReport> reports(State state, Instant now) {
        var reports = new ArrayList<StatusReport>();
        for (Allocation allocation : unsettled.values()) {
            if (isQuiet(allocation)) {
                continue;
            }
            int before = reports.size();
            GroupOutline group = state.version(allocation.jobKey(), allocation.jobVersion())
                    .flatMap(job -> job.group(allocation.taskGroup()))
                    .orElse(null);
            if (!cutOff.contains(allocation.nodeId())
                    && !allocation.clientStatus().isTerminal()) {
                born.putIfAbsent(allocation.id(), now);
                long session = state.node(allocation.nodeId()).orElseThrow().session();
                status(allocation, group, now)
                        .ifPresent(status ->
                                reports.add(new StatusReport.FromAgent(allocation.nodeId(), session, List.of(status))));
            }
            if (!consulAway) {
                registrations(allocation, group, now)
                        .ifPresent(held -> reports.add(
                                new StatusReport.FromConsul(allocation.nodeId(), Map.of(allocation.id(), held))));
            }
            boolean heard = !consulAway && !cutOff.contains(allocation.nodeId());
            if (heard
                    && allocation.isLive()
                    && reports.size() == before
                    && program(allocation).isSteadyAt(Duration.between(born.get(allocation.id()), now))) {
                quiet.put(allocation.id(), program(allocation));
            }
        }
        return reports;
    }

    private Optional<AllocationStatus> status(Allocation allocation, GroupOutline group, Instant now) {
        long revision = allocation.statusRevision() + 1;
        if (!allocation.isLive()) {
            Instant exit = stopped.computeIfAbsent(allocation.id(), _ -> now)
                    .plus(program(allocation).exitTime());
            return now.isBefore(exit)
                    ? Optional.empty()
                    : Optional.of(new AllocationStatus(
                            allocation.id(), revision, ClientStatus.COMPLETE, "", Map.of(), null, false, Map.of()));
        }
        var tasks = new HashMap<String, TaskState>();
        group.tasks()
                .forEach(task -> tasks.put(
                        task.name(), program(allocation).tasks().state(task.name(), born.get(allocation.id()), now)));
        Map<CheckKey, CheckResult> checks = results(allocation, group, Provider.NOMAD, now);
        ClientStatus status = clientStatus(tasks.values());
        return tasks.equals(allocation.taskStates()) && checks.equals(allocation.agentChecks())
                ? Optional.empty()
                : Optional.of(new AllocationStatus(
                        allocation.id(), revision, status, "", tasks, null, !status.isTerminal(), checks));
    }

    private static ClientStatus clientStatus(Collection<TaskState> tasks) {
        if (tasks.stream().anyMatch(TaskState::failed)) {
            return ClientStatus.FAILED;
        }
        if (tasks.stream().allMatch(task -> task.state() == TaskState.Phase.DEAD)) {
            return ClientStatus.COMPLETE;
        }
        return tasks.stream().anyMatch(task -> task.state() == TaskState.Phase.RUNNING)
                ? ClientStatus.RUNNING
                : ClientStatus.PENDING;
    }

    private Optional<Registrations> registrations(Allocation allocation, GroupOutline group, Instant now) {
        boolean registered = allocation.isLive() && allocation.groupServing() && group.usesConsul();
        Registrations known = allocation.registrations();
        List<String> services = registered ? List.of("service") : List.of();
        Map<CheckKey, CheckResult> checks = registered ? results(allocation, group, Provider.CONSUL, now) : Map.of();
        boolean same = services.equals(known.services()) && checks.equals(known.checks());
        return same && (!registered || allocation.isRegistrationConfirmed())
                ? Optional.empty()
                : Optional.of(new Registrations(
                        known.revision() + 1, allocation.registrationIndex(), services, checks, List.of()));
    }

    private Map<CheckKey, CheckResult> results(
            Allocation allocation, GroupOutline group, Provider provider, Instant now) {
        var results = new HashMap<CheckKey, CheckResult>();
        for (DeclaredCheck check : group.checks()) {
            CheckResult result = program(allocation).checks().result(check.name(), born.get(allocation.id()), now);
            if (check.provider() == provider && result != null) {
                results.put(check.key(), result);
            }
        }
        return results;
    }
}
