package dev.caravan.api.plumbing.operations;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import java.lang.reflect.Method;
import java.util.List;

/**
 * An operation is one method and path of the API, with its access rule.
 *
 * @param path holds {@code {name}} for one segment. It may end in {@code {name: .+}} for one or more, or in {@code /*}
 *     for any text at all
 * @param handler is the Java method that declares and answers the operation
 */
public record Operation(String method, String path, AccessRule rule, Method handler) {
    /** Reads the handler's annotations, and throws if one that is needed is missing or wrong. */
    public static Operation declaredBy(Method handler, String method, String path) {
        try {
            Requires requires = handler.getAnnotation(Requires.class);
            if (requires == null) {
                throw new IllegalArgumentException("it has no access rule; add @Requires");
            }
            if (path.startsWith("/v1/") && !handler.isAnnotationPresent(Described.class)) {
                throw new IllegalArgumentException("it has no description; add @Described");
            }
            if (!List.of("GET", "PUT", "DELETE").contains(method)) {
                throw new IllegalArgumentException("its method must be GET, PUT or DELETE; a POST is taken as a PUT");
            }
            AccessRule rule = requires.value().rule(requires.anyOf()).with(requires.traits());
            return new Operation(method, path, rule, handler);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(place(handler, method, path) + ": " + e.getMessage(), e);
        }
    }

    @Override
    public String toString() {
        return place(handler, method, path);
    }

    private static String place(Method handler, String method, String path) {
        return method + " " + path + " at " + handler.getDeclaringClass().getSimpleName() + "." + handler.getName();
    }
}
