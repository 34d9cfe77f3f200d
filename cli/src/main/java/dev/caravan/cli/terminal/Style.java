package dev.caravan.cli.terminal;

/** A style is a colour or weight of text, which means the same in every command. */
public enum Style {
    GOOD(32),
    BAD(31),
    NOTE(33),
    STRONG(1),
    FAINT(2),
    PLAIN(0);

    final int code;

    Style(int code) {
        this.code = code;
    }

    /** Returns the style for the status of a job, allocation, deployment or check. */
    public static Style of(String status) {
        return switch (status) {
            case "running", "successful", "complete", "healthy", "passing" -> GOOD;
            case "failed", "lost", "unhealthy", "critical" -> BAD;
            case "pending", "blocked", "paused", "unknown", "warning", "cancelled" -> NOTE;
            default -> PLAIN;
        };
    }
}
