package dev.caravan.api.store;

import dev.caravan.model.id.SpecHash;

/** A blob is immutable content that is stored by its digest. */
@SuppressWarnings("ArrayRecordComponent") // Its hash stands for it wherever it is compared.
public record Blob(SpecHash hash, byte[] content) {}
