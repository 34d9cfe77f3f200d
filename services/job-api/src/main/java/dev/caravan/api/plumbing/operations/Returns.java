package dev.caravan.api.plumbing.operations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This annotation gives the schema of an operation's reply. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Returns {
    enum As {
        JSON,
        /** The reply is one JSON value after another. */
        JSON_STREAM,
        TEXT,
        BYTES,
        WEBSOCKET
    }

    /** Each class is a record or has a {@link NamedSchema}. */
    Class<?>[] value() default {};

    /**
     * A shape is {@code $} for the next class of {@link #value}; {@code string}, {@code integer}, {@code number}, {@code
     * boolean} or {@code object}; {@code [SHAPE]} for a list; {@code <SHAPE>} for a map; <code>{Member: SHAPE, ...}
     * </code>; {@code SHAPE + SHAPE} for the members of both; or {@code SHAPE?} if it may be null.
     */
    String shape() default "$";

    As as() default As.JSON;
}
