package dev.caravan.api.plumbing.operations.edge;

import dev.caravan.api.plumbing.operations.Operation;
import dev.caravan.api.plumbing.operations.OperationTable;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This class reads the declared operations from the beans that Quarkus found at build time. */
@Singleton
public class DeclaredOperations {
    @Produces
    @Singleton
    OperationTable table(BeanManager beans) {
        return in(beans.getBeans(Object.class).stream()
                .<Class<?>>map(Bean::getBeanClass)
                .filter(type ->
                        type.isAnnotationPresent(Path.class) || VertxRoute.Handlers.class.isAssignableFrom(type))
                .distinct());
    }

    /** Throws if an operation of these classes is not fully declared. */
    public static OperationTable in(Stream<Class<?>> classes) {
        return new OperationTable(classes.flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .flatMap(method -> Stream.concat(ofResource(method), ofVertxRoute(method)))
                .toList());
    }

    private static Stream<Operation> ofResource(Method method) {
        String path = Stream.of(method.getDeclaringClass(), method)
                .flatMap(it -> Stream.ofNullable(it.getAnnotation(Path.class)))
                .map(it -> it.value().startsWith("/") ? it.value() : "/" + it.value())
                .collect(Collectors.joining());
        return Stream.of(method.getAnnotations())
                .flatMap(it -> Stream.ofNullable(it.annotationType().getAnnotation(HttpMethod.class)))
                .map(verb -> Operation.declaredBy(method, verb.value(), path));
    }

    private static Stream<Operation> ofVertxRoute(Method method) {
        return Stream.ofNullable(method.getAnnotation(VertxRoute.class))
                .flatMap(it -> Stream.of(it.value()))
                .map(it -> it.split(" ", 2))
                .map(parts -> Operation.declaredBy(method, parts[0], parts[1]));
    }
}
