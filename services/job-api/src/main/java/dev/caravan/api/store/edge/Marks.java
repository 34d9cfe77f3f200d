package dev.caravan.api.store.edge;

import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;

/** Numbers that the replicas share outside the ledger. */
@Singleton
public class Marks {
    public enum Mark {
        /** The last commit known to be in Kafka. */
        RELAYED("relayed"),
        /** When the active scheduler last asked for its lease, in milliseconds since 1970. */
        LEASE_RENEWED("lease-renewed");

        private final String stored;

        Mark(String stored) {
            this.stored = stored;
        }
    }

    private final Database database;

    Marks(Database database) {
        this.database = database;
    }

    public Uni<Long> get(Mark mark) {
        return database.session(session -> session.get(MarkRow.class, mark.stored))
                .map(row -> row.number);
    }

    public Uni<Void> set(Mark mark, long value) {
        var row = new MarkRow();
        row.name = mark.stored;
        row.number = value;
        return database.session(session -> session.update(row));
    }
}
