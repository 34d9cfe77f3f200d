package dev.caravan.api.store.edge;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** An outbox row holds one commit. */
@Entity
@Table(name = "outbox")
public class OutboxRow {
    @Id
    @Column(name = "commit_index")
    long commitIndex;

    @Column(name = "committed_at")
    Instant committedAt = Instant.EPOCH;

    String changes = "";
}
