package dev.caravan.api.plumbing.operations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This annotation gives the schema of an operation's request body, in the notation of {@link Returns#shape}. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Takes {
    Class<?>[] value() default {};

    String shape() default "$";
}
