package dev.caravan.api.plumbing.operations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This annotation gives a type a schema of its name, for JSON that no record has the exact members of. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface NamedSchema {
    Class<?>[] value() default {};

    /** The shape is in the notation of {@link Returns#shape}. */
    String shape() default "$";
}
