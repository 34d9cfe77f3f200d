package dev.caravan.api.plumbing.acl.routes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.features.variables.VariableView;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.NodePool;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Optional;

/** Which items of a list a caller may see. */
public final class Visibility {
    /** Found by name, so that a new kind of item is filtered without anyone having to remember this class. */
    private static final ClassValue<Optional<Method>> NAMESPACE = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            Optional<Method> accessor = Optional.ofNullable(type.getRecordComponents()).stream()
                    .flatMap(Arrays::stream)
                    .filter(component -> component.getName().equals("namespace"))
                    .map(RecordComponent::getAccessor)
                    .findFirst();
            accessor.ifPresent(it -> it.setAccessible(true));
            return accessor;
        }
    };

    private Visibility() {}

    public static boolean shows(Rule rule, Access access, Object item) {
        return switch (item) {
            case Namespace namespace -> access.knowsOf(namespace.name());
            case NodePool pool -> access.mayPool(pool.name(), PoolCapability.READ);
            case VariableView variable ->
                access.mayVariable(variable.namespace(), variable.path(), VariableCapability.LIST);
            default ->
                namespaceOf(item).map(it -> rule.shows().test(access, it)).orElse(true);
        };
    }

    public static Optional<String> namespaceOf(Object item) {
        Optional<String> named = item instanceof JsonNode json
                ? Optional.of(json.path("Namespace").asText())
                : NAMESPACE.get(item.getClass()).map(accessor -> read(accessor, item));
        return named.filter(it -> !it.isEmpty());
    }

    private static String read(Method accessor, Object item) {
        try {
            return String.valueOf(accessor.invoke(item));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a record's accessor failed", e);
        }
    }
}
