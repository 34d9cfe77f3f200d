package dev.caravan.model.names;

/** This record exists while every stored job has claims on its names. Without ACLs no claims are made, and it is removed. */
public record ClaimsComplete(long index) {
    public static final String KEY = "claims";
}
