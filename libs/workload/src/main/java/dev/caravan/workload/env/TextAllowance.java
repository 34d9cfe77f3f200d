package dev.caravan.workload.env;

/** A text allowance bounds what some interpolations make together. It is for one thread. */
final class TextAllowance {
    static final int CHARACTERS = 256 * 1024;

    private long left = CHARACTERS;

    /** Throws {@link TooMuchText} once it is used up. */
    void spend(long characters) {
        left -= characters;
        if (left < 0) {
            throw new TooMuchText();
        }
    }
}
