package dev.caravan.ledger.publish;

import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.cluster.Payload;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocMetrics;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.Lease;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.SchedulerSees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class derives the snapshot that a scheduler starts from. */
public final class SchedulerView {
    private SchedulerView() {}

    public static ClusterSnapshot of(State state) {
        // Neighbours of one job share most of their values once read.
        List<Allocation> allocations = state
                .table(Kind.ALLOCATION)
                .all()
                .collect(Collectors.groupingBy(Allocation::jobKey, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
        record Version(JobKey job, long number) {}
        Set<Version> inUse = allocations.stream()
                .filter(it -> it.nextAllocation() == null || it.isLive())
                .map(it -> new Version(it.jobKey(), it.jobVersion()))
                .collect(Collectors.toSet());
        return new ClusterSnapshot(
                state.timeline(),
                state.index(),
                state.lease().map(Lease::epoch).orElse(0L),
                state.lease().map(Lease::planSequence).orElse(0L),
                state.table(Kind.JOB).all().toList(),
                state.table(Kind.VERSION)
                        .all()
                        .filter(it -> inUse.contains(new Version(it.key(), it.version())))
                        .toList(),
                state.table(Kind.EVALUATION)
                        .all()
                        .filter(it -> !it.status().isTerminal())
                        .toList(),
                allocations.stream().map(SchedulerView::essentials).toList(),
                state.table(Kind.DEPLOYMENT).all().toList(),
                state.table(Kind.NODE).all().toList(),
                state.schedulerConfig(),
                Kind.all()
                        .filter(kind -> kind.schedulerSees() == SchedulerSees.ALL)
                        .flatMap(kind -> payloads(state, kind))
                        .toList());
    }

    private static <V> Stream<Payload> payloads(State state, Kind<V> kind) {
        return state.table(kind).all().map(value -> Payload.of(kind, value));
    }

    /** The allocation without what only people and agents read. */
    private static Allocation essentials(Allocation allocation) {
        AllocMetrics metrics = allocation.metrics();
        var tasks = new LinkedHashMap<>(allocation.withoutServiceVariables().taskStates());
        // A verdict quotes the events.
        if (!allocation.isWatched()) {
            tasks.replaceAll((_, task) -> task.withEvents(List.of()));
        }
        return allocation
                .with()
                .metrics(metrics == null ? null : metrics.onlyBestScore())
                .allocatedResources(allocation.allocatedResources().withoutRepeats())
                .taskStates(tasks)
                .build();
    }
}
