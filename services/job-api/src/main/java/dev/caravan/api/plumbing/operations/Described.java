package dev.caravan.api.plumbing.operations;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This annotation describes an operation in the OpenAPI document. Every operation below {@code /v1} needs it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Described {
    /** The tag is one of those in {@code openapi/frame.json}. */
    String tag();

    String summary();

    /**
     * The query parameters are separated by spaces. Each is {@code NAME:SHAPE}, or a {@code NAME} that is in {@code
     * openapi/frame.json} or else a string, or a usual set: {@code @wait} for a blocking query, {@code @read} for one in
     * a namespace, {@code @page} for paging, and {@code @list} for a blocking, paged list with a prefix.
     */
    String query() default "";
}
