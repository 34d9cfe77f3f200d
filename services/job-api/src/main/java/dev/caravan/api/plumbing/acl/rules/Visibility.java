package dev.caravan.api.plumbing.acl.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Capability;
import dev.caravan.api.plumbing.acl.Policy;
import dev.caravan.api.plumbing.acl.Policy.PoolCapability;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.kind.Readers;
import dev.caravan.model.variable.VariableKey;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Optional;

/** This class decides which items of a list, and which events, a caller may see. */
public final class Visibility {
    /** A view implements this interface where its namespace is not enough to tell who may see it. */
    public interface WithReaders {
        Readers readers();
    }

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

    public static boolean shows(AccessRule rule, Access access, Object item) {
        Readers readers = item instanceof WithReaders view
                ? view.readers()
                : Kind.holding(item).map(kind -> kind.readersOf(item)).orElse(null);
        return switch (readers) {
            // The route has picked those that the caller holds.
            case Readers.Holders _ -> true;
            // Which right over a namespace's jobs a list takes is for its operation to say.
            case Readers.OfJobs(String namespace) -> rule.shows().test(access, namespace);
            case null ->
                namespaceOf(item).map(it -> rule.shows().test(access, it)).orElse(true);
            default -> isAmong(readers, access);
        };
    }

    public static boolean isAmong(Readers readers, Access access) {
        return switch (readers) {
            case Readers.OfJobs(String namespace) -> access.may(namespace, Capability.READ_JOB);
            case Readers.OfNamespace(String name) -> access.knowsOf(name);
            case Readers.OfVariable(VariableKey key) ->
                access.mayVariable(key.namespace(), key.path(), VariableCapability.LIST);
            case Readers.OfPool(String name) -> access.mayPool(name, PoolCapability.READ);
            case Readers.OfNodes _ -> access.has(Policy.Area.NODE, Policy.Level.READ);
            case Readers.Holders _, Readers.Management _ -> access.isManagement();
            case Readers.Nobody _ -> false;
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
