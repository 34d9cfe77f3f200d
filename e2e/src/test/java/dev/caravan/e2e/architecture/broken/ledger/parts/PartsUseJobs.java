package dev.caravan.e2e.architecture.broken.ledger.parts;

import dev.caravan.e2e.architecture.broken.ledger.JobsUseTheirParts;

/** This class is a planted breach. */
public record PartsUseJobs(JobsUseTheirParts used) {}
