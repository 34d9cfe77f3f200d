package dev.caravan.api.store.edge;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** The cluster row is the one row that every commit locks, and whose index it advances. */
@Entity
@Table(name = "cluster")
public class ClusterRow {
    static final int ONLY = 1;

    @Id
    int id;

    String name = "";
    String timeline = "";

    @Column(name = "last_index")
    long lastIndex;
}
