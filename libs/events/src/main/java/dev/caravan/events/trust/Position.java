package dev.caravan.events.trust;

/**
 * A position is a point that the database is known to have reached. A database that does not hold it has been restored.
 *
 * @param generation orders timelines: a later one has a greater number
 * @param run names one run of the PostgreSQL server, from a start to a stop. After a restore an index is used again,
 *     but never in the same run
 */
public record Position(String timeline, long generation, long run, long index) {
    public static final Position NONE = new Position("", 0, 0, 0);

    public Position at(long laterIndex) {
        return new Position(timeline, generation, run, laterIndex);
    }
}
