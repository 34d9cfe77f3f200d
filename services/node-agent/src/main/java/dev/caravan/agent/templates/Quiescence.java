package dev.caravan.agent.templates;

import dev.caravan.model.job.TemplateWait;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Quiescence holds a change back until its content has been still for {@code min}, but no longer than {@code max} in
 * all.
 */
record Quiescence(Instant since, Instant lastChange, String digest) {
    static Quiescence after(@Nullable Quiescence before, String digest, Instant now) {
        if (before == null) {
            return new Quiescence(now, now, digest);
        }
        return before.digest.equals(digest) ? before : new Quiescence(before.since, now, digest);
    }

    Instant due(@Nullable TemplateWait wait) {
        if (wait == null) {
            return since;
        }
        Duration min = Objects.requireNonNullElse(wait.min(), Duration.ZERO);
        Instant still = lastChange.plus(min);
        Instant latest = since.plus(Objects.requireNonNullElse(wait.max(), min.multipliedBy(4)));
        return still.isBefore(latest) ? still : latest;
    }
}
