package dev.caravan.model.job;

/** A {@code link} block is a link shown beside a job. */
public record UiLink(String label, String url) {}
