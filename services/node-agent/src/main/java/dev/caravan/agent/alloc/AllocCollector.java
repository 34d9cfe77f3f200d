package dev.caravan.agent.alloc;

import dev.caravan.agent.alloc.rules.AllocRecord;
import dev.caravan.agent.driver.Driver;
import dev.caravan.model.id.AllocId;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The allocation collector deletes the folders of old allocations, and whatever an ended or unknown one still holds.
 */
record AllocCollector(NodeServices nodeServices, Map<AllocId, AllocRunner> runners) {
    private static final System.Logger LOG = System.getLogger(AllocCollector.class.getName());
    private static final Duration FRESH = Duration.ofMinutes(10);

    /** Each takes about a kilobyte of the heap. */
    private static final int ENDED_TASKS_KEPT = 10_000;

    void collect(int endedKept) throws IOException, InterruptedException {
        for (Driver driver : nodeServices.drivers().values()) {
            try {
                for (AllocId stray : strays(driver.owners())) {
                    driver.discard(stray);
                }
                driver.tidy();
            } catch (IOException e) {
                LOG.log(
                        Level.DEBUG,
                        "The {0} driver cannot collect now: {1}",
                        driver.type().name(),
                        e);
            }
        }
        for (AllocId stray : strays(nodeServices.networks().owners())) {
            try {
                nodeServices.networks().remove(stray);
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "The network of allocation {0} cannot be collected now: {1}", stray, e);
            }
        }
        for (AllocId owner : nodeServices.store().owners()) {
            if (!runners.containsKey(owner)) {
                delete(owner);
            }
        }
        collectEnded(endedKept);
        nodeServices
                .specs()
                .keepOnly(() -> runners.values().stream()
                        .map(AllocRunner::state)
                        .filter(state -> state.record().ended() == null)
                        .flatMap(state ->
                                Stream.of(state.jobHash(), state.assigned().specHash()))
                        .collect(Collectors.toSet()));
    }

    /** Returns false if the allocation's files are still needed. */
    boolean collect(AllocId id) throws InterruptedException {
        boolean free = collectable().anyMatch(record -> record.allocation().id().equals(id));
        if (free) {
            delete(id);
        }
        return free;
    }

    boolean collectOldest() throws InterruptedException {
        Optional<AllocRecord> oldest =
                collectable().min(Comparator.comparing(it -> Objects.requireNonNull(it.ended())));
        if (oldest.isPresent()) {
            delete(oldest.get().allocation().id());
        }
        return oldest.isPresent();
    }

    private void collectEnded(int kept) throws InterruptedException {
        List<AllocRecord> oldestFirst = collectable()
                .sorted(Comparator.comparing(record -> Objects.requireNonNull(record.ended())))
                .toList();
        int left = oldestFirst.size();
        int tasksLeft = oldestFirst.stream().mapToInt(it -> it.tasks().size()).sum();
        for (AllocRecord record : oldestFirst) {
            // The logs of what has just failed are worth the most, so they go only when the disk is fuller still.
            boolean fresh = Objects.requireNonNull(record.ended()).plus(FRESH).isAfter(Instant.now());
            if (left-- <= kept
                    && tasksLeft <= ENDED_TASKS_KEPT
                    && nodeServices.store().freeSpaceRatio() >= (fresh ? 0.5 : 1)) {
                return;
            }
            tasksLeft -= record.tasks().size();
            delete(record.allocation().id());
        }
    }

    /**
     * An assigned allocation is kept, since without its record it would look new. So is one whose successor waits for
     * its data.
     */
    private Stream<AllocRecord> collectable() {
        Set<AllocId> awaited = runners.values().stream()
                .map(runner -> runner.state().record())
                .filter(record -> record.ended() == null && !record.prepared())
                .flatMap(record -> Stream.ofNullable(record.allocation().previousAllocation()))
                .collect(Collectors.toSet());
        return runners.values().stream()
                .map(AllocRunner::state)
                .filter(state -> state.assignmentStatus() == AllocState.AssignmentStatus.REMOVED
                        || state.assignmentStatus() == AllocState.AssignmentStatus.UNKNOWN_TO_CLUSTER)
                .map(AllocState::record)
                .filter(record -> record.ended() != null
                        && !awaited.contains(record.allocation().id()));
    }

    private void delete(AllocId id) throws InterruptedException {
        runners.remove(id);
        try {
            nodeServices.secrets().wipe(nodeServices.store().folder(id));
            nodeServices.store().delete(id);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot delete the files of allocation {0}: {1}", id, e);
        }
    }

    private List<AllocId> strays(Set<AllocId> owners) {
        return owners.stream()
                .filter(id -> {
                    AllocRunner runner = runners.get(id);
                    return runner == null || runner.state().record().ended() != null;
                })
                .toList();
    }
}
