package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.OneOf;
import java.util.List;

/** A {@code vault} block asks for a task's Vault token. */
public record Vault(
        List<String> policies,
        String role,
        String namespace,
        @Default("default") String cluster,
        @Default("true") boolean env,
        @Default("false") boolean disableFile,

        @Default("restart") @OneOf({"noop", "restart", "signal"})
        String changeMode,

        @Default("SIGHUP") String changeSignal,
        @Default("false") boolean allowTokenExpiration) {}
