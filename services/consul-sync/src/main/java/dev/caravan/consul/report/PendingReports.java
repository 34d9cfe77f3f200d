package dev.caravan.consul.report;

import dev.caravan.events.Topics;
import dev.caravan.events.status.StatusReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.Registrations;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class turns Consul statuses into status reports, and holds each until the assignments show it committed. */
public final class PendingReports {
    private record Sent(NodeId node, Registrations registrations) {}

    private final Map<AllocId, Sent> uncommitted = new HashMap<>();
    private final Set<AllocId> due = new LinkedHashSet<>();

    /** Call this whenever the Consul status or the committed allocation may have changed. */
    public void offer(Allocation allocation, ConsulStatus status, Instant now) {
        Registrations committed = allocation.registrations();
        Sent sent = uncommitted.get(allocation.id());
        boolean inFlight = sent != null && sent.registrations().revision() > committed.revision();
        Registrations latest = sent != null && inFlight ? sent.registrations() : committed;
        if (!dated(status, latest, latest.revision(), now).equals(latest)) {
            Registrations next = dated(status, latest, latest.revision() + 1, now);
            uncommitted.put(allocation.id(), new Sent(allocation.nodeId(), next));
            due.add(allocation.id());
        } else if (!inFlight) {
            forget(allocation.id());
        }
    }

    public void forget(AllocId allocation) {
        uncommitted.remove(allocation);
        due.remove(allocation);
    }

    /** Makes everything that is not committed due again. */
    public void repeat() {
        due.addAll(uncommitted.keySet());
    }

    /** Returns the reports that are due, each small enough for one Kafka record. */
    public List<StatusReport.FromConsul> drain() {
        var byNode = new LinkedHashMap<NodeId, List<Map.Entry<AllocId, Registrations>>>();
        for (AllocId id : due) {
            Sent sent = Objects.requireNonNull(uncommitted.get(id));
            byNode.computeIfAbsent(sent.node(), _ -> new ArrayList<>()).add(Map.entry(id, sent.registrations()));
        }
        due.clear();
        return byNode.entrySet().stream()
                .flatMap(each -> split(each.getKey(), each.getValue()))
                .toList();
    }

    private static Stream<StatusReport.FromConsul> split(NodeId node, List<Map.Entry<AllocId, Registrations>> all) {
        var report = new StatusReport.FromConsul(
                node, all.stream().collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
        if (all.size() == 1 || Json.bytes(report).length <= Topics.MAX_RECORD_BYTES) {
            return Stream.of(report);
        }
        int half = all.size() / 2;
        return Stream.concat(split(node, all.subList(0, half)), split(node, all.subList(half, all.size())));
    }

    /** What has not changed keeps its time, also across a restart of this service. */
    private static Registrations dated(ConsulStatus status, Registrations earlier, long revision, Instant now) {
        var checks = new HashMap<CheckKey, CheckResult>();
        status.checks().forEach((key, seen) -> {
            CheckResult before = earlier.checks().get(key);
            Instant since = before != null && before.status() == seen.status() ? before.since() : now;
            checks.put(key, new CheckResult(seen.name(), seen.status(), since, seen.output()));
        });
        var refusals = status.problems().stream()
                .map(problem -> dated(problem, earlier, now))
                .toList();
        return new Registrations(revision, status.basis(), status.services(), Map.copyOf(checks), refusals);
    }

    private static Registrations.Refusal dated(ConsulStatus.Problem problem, Registrations earlier, Instant now) {
        return earlier.refusals().stream()
                .filter(each -> problem.equals(new ConsulStatus.Problem(each.service(), each.task(), each.reason())))
                .findFirst()
                .orElseGet(() -> new Registrations.Refusal(problem.service(), problem.task(), problem.reason(), now));
    }
}
