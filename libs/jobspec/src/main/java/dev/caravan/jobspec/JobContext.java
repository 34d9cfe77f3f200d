package dev.caravan.jobspec;

import org.jspecify.annotations.Nullable;

/**
 * A job context says where a job is being submitted.
 *
 * @param region this cluster's region
 * @param requestedNamespace the request's namespace, which overrides the job's; null or empty if it names none
 */
public record JobContext(String region, @Nullable String requestedNamespace) {}
