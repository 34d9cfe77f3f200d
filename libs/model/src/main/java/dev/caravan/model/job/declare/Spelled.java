package dev.caravan.model.job.declare;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** This interface marks an enum whose constants are written in lower case. */
public interface Spelled {
    String name();

    @JsonValue
    default String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
