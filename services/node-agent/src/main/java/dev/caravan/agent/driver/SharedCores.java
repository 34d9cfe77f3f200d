package dev.caravan.agent.driver;

import dev.caravan.model.driver.DriverType;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.node.DriverInfo;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** This class keeps the tasks that reserve no cores, of whichever driver, off those that another task has reserved. */
public final class SharedCores {
    private static final System.Logger LOG = System.getLogger(SharedCores.class.getName());

    private final List<Integer> all;
    private final Map<Run, List<Integer>> reserving = new ConcurrentHashMap<>();
    private final Set<Run> sharing = ConcurrentHashMap.newKeySet();
    private List<Integer> shared;

    private SharedCores(int cores) {
        all = IntStream.range(0, cores).boxed().toList();
        shared = all;
    }

    /** The same drivers by name, each of which now tells of its runs. */
    public static Map<String, Driver> among(Collection<? extends Driver> drivers, int cores) {
        var keeper = new SharedCores(cores);
        return drivers.stream()
                .collect(Collectors.toUnmodifiableMap(it -> it.type().name(), it -> new Watched(it, keeper)));
    }

    private synchronized Run track(Launch launch, Run run) {
        if (launch.cores().isEmpty()) {
            sharing.add(run);
            var _ = run.exit().thenRun(() -> sharing.remove(run));
            if (!shared.equals(all)) {
                move(run);
            }
        } else {
            reserving.put(run, launch.cores());
            divide();
            var _ = run.exit().thenRun(() -> {
                reserving.remove(run);
                divide();
            });
        }
        return run;
    }

    private synchronized void divide() {
        var reserved = new HashSet<Integer>();
        reserving.values().forEach(reserved::addAll);
        List<Integer> free =
                all.stream().filter(core -> !reserved.contains(core)).toList();
        // A task must run somewhere.
        List<Integer> next = free.isEmpty() ? all : free;
        if (!next.equals(shared)) {
            shared = next;
            sharing.forEach(this::move);
        }
    }

    private void move(Run run) {
        try {
            run.moveTo(shared);
        } catch (IOException e) {
            LOG.log(
                    run.exit().isDone() ? Level.DEBUG : Level.WARNING,
                    "Cannot move a task to cores {0}: {1}",
                    shared,
                    e);
        }
    }

    private record Watched(Driver driver, SharedCores keeper) implements Driver {
        @Override
        public Run start(Launch launch) throws StartFailure, InterruptedException {
            return keeper.track(launch, driver.start(launch));
        }

        @Override
        public Optional<Run> adopt(Launch launch) throws StartFailure, InterruptedException {
            return driver.adopt(launch).map(run -> keeper.track(launch, run));
        }

        @Override
        public DriverType type() {
            return driver.type();
        }

        @Override
        public DriverInfo probe() {
            return driver.probe();
        }

        @Override
        public Map<String, String> inheritedVariables() {
            return driver.inheritedVariables();
        }

        @Override
        public CompletableFuture<?> prepare(Launch launch) {
            return driver.prepare(launch);
        }

        @Override
        public Set<AllocId> owners() throws IOException {
            return driver.owners();
        }

        @Override
        public void discard(AllocId allocation) throws IOException, InterruptedException {
            driver.discard(allocation);
        }

        @Override
        public void tidy() throws IOException {
            driver.tidy();
        }
    }
}
