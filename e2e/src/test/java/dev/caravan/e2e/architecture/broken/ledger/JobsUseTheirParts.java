package dev.caravan.e2e.architecture.broken.ledger;

import dev.caravan.e2e.architecture.broken.ledger.parts.PartsUseJobs;

/** This class is a planted breach. */
public record JobsUseTheirParts(PartsUseJobs used) {}
