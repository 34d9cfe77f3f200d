package dev.caravan.cli.api;

/** This class shortens ids for display. */
public final class ShortIds {
    private ShortIds() {}

    /** Returns the start of an id, which any command takes for the whole. */
    public static String of(String id) {
        return id.substring(0, Math.min(8, id.length()));
    }
}
