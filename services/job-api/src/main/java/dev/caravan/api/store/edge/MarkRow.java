package dev.caravan.api.store.edge;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A mark row holds a number that moves too often to deserve a commit. */
@Entity
@Table(name = "mark")
public class MarkRow {
    @Id
    String name = "";

    @Column(name = "value")
    long number;
}
