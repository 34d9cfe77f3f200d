package dev.caravan.api.store.edge;

import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.CommitCodec;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;

/** The outbox is the table of recent commits, with a mark at the last one that is known to be in Kafka. */
@Singleton
public class Outbox {
    private static final int PAGE = 64;
    private static final String MARK = "relayed";

    private final Database database;

    Outbox(Database database) {
        this.database = database;
    }

    Uni<List<Commit>> after(long index) {
        return database.query(session -> session.createSelectionQuery(
                                "from OutboxRow where commitIndex > ?1 order by commitIndex", OutboxRow.class)
                        .setParameter(1, index)
                        .setMaxResults(PAGE)
                        .getResultList())
                .map(rows -> rows.stream()
                        .map(row -> CommitCodec.decode(row.changes))
                        .toList());
    }

    public Uni<Long> relayed() {
        return database.query(session -> session.get(MarkRow.class, MARK)).map(row -> row.number);
    }

    public Uni<Integer> markRelayed(String timeline, long index) {
        return database.query(session -> session.createMutationQuery("""
                        update MarkRow set number = ?1 where name = ?2 and number < ?1
                        and exists (select 1 from ClusterRow c where c.timeline = ?3 and c.lastIndex >= ?1)""")
                .setParameter(1, index)
                .setParameter(2, MARK)
                .setParameter(3, timeline)
                .executeUpdate());
    }

    public Uni<Integer> trim(Instant before) {
        return database.query(session -> session.createMutationQuery("""
                        delete from OutboxRow
                        where committedAt < ?1 and commitIndex < (select m.number from MarkRow m where m.name = ?2)""")
                .setParameter(1, before)
                .setParameter(2, MARK)
                .executeUpdate());
    }
}
