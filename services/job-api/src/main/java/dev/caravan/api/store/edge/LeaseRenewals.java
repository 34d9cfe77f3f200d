package dev.caravan.api.store.edge;

import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;

/** This class keeps when the active scheduler last renewed its lease, in milliseconds since 1970, outside the ledger. */
@Singleton
public class LeaseRenewals {
    private static final String MARK = "lease-renewed";

    private final Database database;

    LeaseRenewals(Database database) {
        this.database = database;
    }

    public Uni<Long> last() {
        return database.query(session -> session.get(MarkRow.class, MARK)).map(row -> row.number);
    }

    public Uni<Void> record(long at) {
        var row = new MarkRow();
        row.name = MARK;
        row.number = at;
        return database.query(session -> session.update(row));
    }
}
