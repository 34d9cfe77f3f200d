package dev.caravan.agent.driver;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** This class keeps the tasks that reserve no cores, of whichever driver, off those that another task has reserved. */
public final class SharedCores {
    private static final System.Logger LOG = System.getLogger(SharedCores.class.getName());

    private final List<Integer> all;
    private final Map<Run, List<Integer>> reserving = new ConcurrentHashMap<>();
    private final Set<Run> sharing = ConcurrentHashMap.newKeySet();
    private List<Integer> shared;

    public SharedCores(int cores) {
        all = IntStream.range(0, cores).boxed().toList();
        shared = all;
    }

    /** Takes in a run that was started or adopted, and returns it. */
    public synchronized Run track(Launch launch, Run run) {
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
}
