package dev.caravan.api.store;

/**
 * A database origin says in which database a timeline began. A restored dump makes a new table, and a recovered or promoted
 * server starts a new timeline of PostgreSQL's own.
 *
 * @param system empty, like {@code walTimeline}, where the role may not ask for it
 */
public record DatabaseOrigin(String system, String walTimeline, String table) {
    public static DatabaseOrigin parse(String text) {
        String[] parts = text.split("/", -1);
        return parts.length == 3 ? new DatabaseOrigin(parts[0], parts[1], parts[2]) : new DatabaseOrigin("", "", "");
    }

    /** A right that is granted or revoked is no restore, so only what both know is compared. */
    public boolean differsFrom(DatabaseOrigin other) {
        return !table.equals(other.table) || differ(system, other.system) || differ(walTimeline, other.walTimeline);
    }

    public String text() {
        return system + "/" + walTimeline + "/" + table;
    }

    private static boolean differ(String one, String other) {
        return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
    }
}
