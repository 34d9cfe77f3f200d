package dev.caravan.api.plumbing.operations.edge;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * This annotation serves an operation with a Vert.x handler, where Quarkus REST cannot: for streams, proxies and files.
 * The method takes a {@code RoutingContext}, and its bean implements {@link Handlers}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface VertxRoute {
    /** This interface marks a bean that has such methods, which Quarkus would otherwise remove as unused. */
    interface Handlers {}

    /** Each value is a method and a path, such as {@code GET /v1/job/{id}/action}. */
    String[] value();
}
