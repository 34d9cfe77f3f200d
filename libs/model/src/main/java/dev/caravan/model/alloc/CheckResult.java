package dev.caravan.model.alloc;

import java.time.Instant;

/**
 * A check result is a check's state. It is reported when the status changes, not on every probe.
 *
 * @param name after interpolation
 * @param since when the reporter first saw this status
 * @param output a short account of the probe. It is public, so it holds no response body or script output
 */
public record CheckResult(String name, CheckStatus status, Instant since, String output) {}
