package dev.caravan.model.job;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Label;
import java.util.List;
import java.util.Map;

/** A {@code region} block is one region's share of a job. */
public record MultiregionRegion(
        @Label String name,
        @Default("1") int count,
        List<String> datacenters,
        String nodePool,
        Map<String, String> meta) {}
