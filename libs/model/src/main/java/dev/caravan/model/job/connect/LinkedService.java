package dev.caravan.model.job.connect;

/** A linked service is a service behind a terminating gateway. */
public record LinkedService(String name, String caFile, String certFile, String keyFile, String sni) {}
