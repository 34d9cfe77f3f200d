package dev.caravan.model.job.connect;

/** An {@code sds} block says where a gateway gets its certificates. */
public record Sds(String clusterName, String certResource) {}
