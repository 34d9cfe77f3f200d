package dev.caravan.hcl.diagnostic;

/** These limits keep the reading of one file within a second and a 256 MB heap. A file past any is refused. */
public final class HclLimits {
    /** One file may have this many characters. */
    public static final int FILE_SIZE = 4 << 20;

    /** One file may have this many tokens. Each line of a heredoc counts as one. */
    public static final int TOKENS = 1_000_000;

    /** Blocks, brackets and templates may nest this deep, and so may a computed value. */
    public static final int NESTING = 100;

    /** One value may have this weight, which is roughly its bytes in memory, were nothing shared. */
    public static final long VALUE_WEIGHT = 16 << 20;

    /** All evaluation may take this much work, in the units of weight. */
    public static final long WORK = 80 << 20;

    /** A number may have this many digits on either side of the point. */
    public static final int DIGITS = 400;

    /** Reading stops after this many errors. */
    public static final int ERRORS = 100;

    private HclLimits() {}

    /**
     * This exception ends the reading. No {@code try()} catches it. Whoever knows the place turns it into a diagnostic.
     */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Exceeded(String message) {
            super(message, null, false, false);
        }

        public String reason() {
            return String.valueOf(getMessage());
        }
    }
}
