package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import java.time.Duration;
import java.util.List;

/** A change script is a command run when a template's output changes. */
public record ChangeScript(
        String command,
        List<String> args,
        @Default("5s") Duration timeout,
        @Default("false") boolean failOnError) {}
