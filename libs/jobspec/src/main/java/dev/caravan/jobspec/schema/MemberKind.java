package dev.caravan.jobspec.schema;

/** A member kind says what a member of a block holds, and how a block draft holds it. */
public enum MemberKind {
    /** A {@code String}, also for an enum. */
    STRING("a string"),
    BOOL("true or false"),
    /** A {@code Long}. */
    INT("a whole number"),
    /** A {@code Long} of nanoseconds. */
    DURATION("a duration"),
    STRINGS("a list of strings"),
    /** A list of {@code Long}. */
    INTS("a list of whole numbers"),
    STRING_MAP("a map of strings"),
    STRINGS_MAP("a map of lists of strings"),
    /** A map of any values, such as a driver's configuration. */
    FREE_MAP("an object"),
    BLOCK("an object"),
    BLOCKS("a list of objects"),
    /** Blocks keyed by their labels. A draft holds them as a list. */
    BLOCK_MAP("a map of objects");

    private final String description;

    MemberKind(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean isScalar() {
        return this == STRING || this == BOOL || this == INT || this == DURATION;
    }

    public boolean isMap() {
        return this == STRING_MAP || this == STRINGS_MAP || this == FREE_MAP;
    }

    public boolean holdsBlocks() {
        return this == BLOCK || this == BLOCKS || this == BLOCK_MAP;
    }
}
