package dev.caravan.api.store.edge;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A blob row holds a specification or a submitted file. */
@Entity
@Table(name = "blob")
public class BlobRow {
    @Id
    String hash = "";

    byte[] content = {};
}
