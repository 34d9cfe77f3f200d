package dev.caravan.model.format;

/** The format level is the newest format that a cluster writes. It rises once all of its live processes know a newer one. */
public record FormatLevel(int level) {
    /** The level of a cluster that has recorded none, and the format of a process that reports none. */
    public static final int FIRST = 1;

    /** The newest format that this build knows. */
    public static final int HIGHEST = 2;

    /** A service sends its highest format in this header, and job-api answers with the cluster's level. */
    public static final String HEADER = "X-Caravan-Format";

    public static final String KEY = "format";

    /** Throws {@link TooOld} unless this build knows the level. */
    public void requireKnown() {
        if (level > HIGHEST) {
            throw new TooOld("this process", HIGHEST, "the cluster", level);
        }
    }
}
