package dev.caravan.e2e.architecture.broken.model;

public record Uncommented() {
    /** A comment on a member does not count. */
    record Member() {}
}
