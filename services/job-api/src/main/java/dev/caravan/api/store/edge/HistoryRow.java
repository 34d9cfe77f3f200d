package dev.caravan.api.store.edge;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A history row holds the last state of a collected record. */
@Entity
@Table(name = "history")
public class HistoryRow {
    @Id
    long id;

    String kind = "";

    @Column(name = "key")
    String name = "";

    String job = "";

    @Column(name = "collected_at")
    Instant collectedAt = Instant.EPOCH;

    String document = "";
}
