package dev.caravan.model.id;

/** A text id is an identifier that is one string in JSON, and the empty string where there is none. */
public interface TextId {
    String value();
}
