package dev.caravan.model.outline;

import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.model.job.Provider;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A declared check is a check as the job declares it, for judging health: results are matched by {@code key} alone.
 *
 * @param name as written, for speaking of a check that has no result yet
 * @param service the service's name as written
 * @param task null for a check of a group-level service
 * @param startsGood its {@code initial_status} is passing or warning, which it shows before any probe
 */
public record DeclaredCheck(
        CheckKey key,
        String name,
        String service,
        @Nullable String task,
        Provider provider,
        OnUpdate onUpdate,
        Duration interval,
        Duration timeout,
        boolean startsGood) {}
