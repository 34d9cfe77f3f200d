package dev.caravan.model.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A {@code wait} block says how long a template waits for its inputs to settle. */
public record TemplateWait(@Nullable Duration min, @Nullable Duration max) {}
