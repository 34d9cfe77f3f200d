package dev.caravan.model.job;

/** A {@code dispatch_payload} block says where a task finds a dispatched job's payload. */
public record DispatchPayload(String file) {}
