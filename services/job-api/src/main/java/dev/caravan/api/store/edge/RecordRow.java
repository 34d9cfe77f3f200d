package dev.caravan.api.store.edge;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;

/** A record row holds the current state of one record. */
@Entity
@Table(name = "record")
@IdClass(RecordRow.Identity.class)
public class RecordRow {
    public record Identity(String kind, String name) {}

    @Id
    String kind = "";

    @Id
    @Column(name = "key")
    String name = "";

    @Column(name = "modify_index")
    long modifyIndex;

    String document = "";
}
