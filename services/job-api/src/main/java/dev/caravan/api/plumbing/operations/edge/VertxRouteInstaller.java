package dev.caravan.api.plumbing.operations.edge;

import dev.caravan.api.plumbing.acl.rules.AccessRule;
import dev.caravan.api.plumbing.operations.Operation;
import dev.caravan.api.plumbing.operations.OperationTable;
import io.quarkus.arc.All;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;

/** This installer puts each {@link VertxRoute} on the router. */
@Singleton
class VertxRouteInstaller {
    void install(@Observes Router router, OperationTable operations, @All List<VertxRoute.Handlers> beans) {
        for (VertxRoute.Handlers bean : beans) {
            operations.all().stream()
                    .filter(it -> it.handler().getDeclaringClass().isInstance(bean))
                    .forEach(it -> route(router, it).handler(routing -> call(it.handler(), bean, routing)));
        }
    }

    private static Route route(Router router, Operation operation) {
        operation.handler().setAccessible(true);
        String path = operation.path().replaceFirst("\\{\\w+: \\.\\+}$", "*").replaceAll("\\{(\\w+)}", ":$1");
        Route route = router.route(HttpMethod.valueOf(operation.method()), path);
        if (operation.method().equals("PUT")) {
            return route.method(HttpMethod.POST);
        }
        return operation.rule().is(AccessRule.Trait.PAGE) ? route.method(HttpMethod.HEAD) : route;
    }

    private static void call(Method handler, Object bean, RoutingContext routing) {
        try {
            handler.invoke(bean, routing);
        } catch (ReflectiveOperationException e) {
            routing.fail(Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
