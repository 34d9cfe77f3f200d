package dev.caravan.agent.driver;

/** A window size is the size of a terminal, in characters. The kernel keeps each number in 16 bits. */
public record WindowSize(int rows, int columns) {
    public static final WindowSize DEFAULT = new WindowSize(24, 80);

    public WindowSize {
        rows = Math.clamp(rows, 1, 0xffff);
        columns = Math.clamp(columns, 1, 0xffff);
    }
}
