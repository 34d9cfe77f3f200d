package dev.caravan.model.alloc;

import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.LifecycleHook;
import org.jspecify.annotations.Nullable;

/**
 * The peak need is the most that a group's tasks need at one time. Prestart tasks end before the main ones start, and
 * poststop tasks start after they end, so the three take turns in the same room. With a prestart task of 500 MB, a
 * prestart sidecar of 50, a main task of 300 and a poststop task of 100, the peak is 50 + 500.
 */
public final class PeakNeed {
    private long throughout;
    private long before;
    private long during;
    private long after;

    public void add(@Nullable Lifecycle lifecycle, long amount) {
        if (lifecycle == null || lifecycle.hook() == LifecycleHook.POSTSTART) {
            during += amount;
        } else if (lifecycle.hook() == LifecycleHook.POSTSTOP) {
            after += amount;
        } else if (lifecycle.sidecar()) {
            throughout += amount;
        } else {
            before += amount;
        }
    }

    public long total() {
        return throughout + Math.max(before, Math.max(during, after));
    }
}
