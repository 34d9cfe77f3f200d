package dev.caravan.api.store.edge;

import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Process sightings are how the replicas tell each other which processes they have heard from. Each is a mark whose
 * value is PostgreSQL's own time, so the replicas' clocks need not agree.
 */
@Singleton
public class ProcessSightings {
    private static final String PREFIX = "heard:";

    private static final String RECORD = """
            INSERT INTO mark SELECT concat('%s', process), extract(epoch FROM now())
            FROM string_to_table(?1, chr(10)) process
            ON CONFLICT (name) DO UPDATE SET value = excluded.value""".formatted(PREFIX);

    private static final String FORGET =
            "DELETE FROM mark WHERE starts_with(name, '%s') AND value < extract(epoch FROM now()) - ?1"
                    .formatted(PREFIX);

    private final Database database;

    ProcessSightings(Database database) {
        this.database = database;
    }

    /**
     * Records the processes as heard now, and gives all that any replica has heard within the window.
     *
     * @param processes each one line of text
     */
    public Uni<List<String>> exchange(Set<String> processes, Duration window) {
        return database.query(session -> session.createNativeQuery(RECORD)
                        // In one order, so that two replicas cannot deadlock.
                        .setParameter(1, String.join("\n", new TreeSet<>(processes)))
                        .executeUpdate()
                        .chain(() -> session.createNativeQuery(FORGET)
                                .setParameter(1, window.toSeconds())
                                .executeUpdate())
                        .chain(() -> session.createSelectionQuery(
                                        "select name from MarkRow where name like ?1", String.class)
                                .setParameter(1, PREFIX + "%")
                                .getResultList()))
                .map(names -> names.stream()
                        .map(name -> name.substring(PREFIX.length()))
                        .toList());
    }
}
