package dev.caravan.model.acl;

/** This record says that the first management token has been made, by the commit at {@code index}. */
public record AclBootstrap(long index) {
    public static final String KEY = "bootstrap";
}
