package dev.caravan.api.store.edge;

import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.CommitCodec;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;

/** The retained log of commits. */
@Singleton
public class Outbox {
    private static final int PAGE = 64;

    private final Database database;

    Outbox(Database database) {
        this.database = database;
    }

    /** The first few retained commits after {@code index}. The very next one may have been trimmed. */
    Uni<List<Commit>> after(long index) {
        return database.session(session -> session.createSelectionQuery(
                                "from OutboxRow where commitIndex > ?1 order by commitIndex", OutboxRow.class)
                        .setParameter(1, index)
                        .setMaxResults(PAGE)
                        .getResultList())
                .map(rows -> rows.stream()
                        .map(row -> CommitCodec.decode(row.changes))
                        .toList());
    }

    /** Never drops what Kafka has not been given. */
    public Uni<Integer> trim(Instant before, long relayed) {
        return database.session(session -> session.createMutationQuery(
                        "delete from OutboxRow where committedAt < ?1 and commitIndex < ?2")
                .setParameter(1, before)
                .setParameter(2, relayed)
                .executeUpdate());
    }
}
