package dev.caravan.jobspec.draft;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The size limit bounds a job with its inherited blocks written out, since a value lent to every task is stored for
 * each.
 */
public final class JobSizeLimit {
    private static final int MAX_MEGABYTES = 16;
    private static final int PER_VALUE = 4;

    public static final String TOO_LARGE =
            "with inherited blocks written out, a job may be at most " + MAX_MEGABYTES + " MB";

    private long left = MAX_MEGABYTES << 20;

    private JobSizeLimit() {}

    public static boolean isTooLarge(BlockDraft job) {
        return !new JobSizeLimit().fits(job);
    }

    private boolean fits(@Nullable Object value) {
        left -= PER_VALUE;
        if (value instanceof String text) {
            left -= text.length();
        } else if (value instanceof Long || value instanceof Boolean) {
            return left >= 0;
        } else if (value instanceof BlockDraft block) {
            for (Object held : block.values()) {
                if (held != null && !fits(held)) {
                    return false;
                }
            }
        } else if (value instanceof Collection<?> items) {
            for (Object item : items) {
                if (!fits(item)) {
                    return false;
                }
            }
        } else if (value instanceof Map<?, ?> entries) {
            return fits(entries.keySet()) && fits(entries.values());
        }
        return left >= 0;
    }
}
