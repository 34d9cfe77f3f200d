package dev.caravan.ledger.names;

import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.names.ServiceClaim;
import dev.caravan.model.names.ServiceNameKey;
import dev.caravan.model.namespace.Namespace;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * This class says which namespace owns a name in Consul: the one that reserves it in its meta, or else the one whose jobs
 * have held it longest.
 */
public final class NameOwners {
    /** A namespace's meta reserves NAME with this key. The value lists the other namespaces that may use it. */
    private static final String RESERVATION = "consul.service.";

    private static final String EVERY_NAMESPACE = "*";

    private NameOwners() {}

    /** Returns a namespace that is in the way of this one's using the name, and in which the caller may not submit jobs. */
    public static Optional<String> opposing(State state, String name, String namespace, Predicate<String> maySubmit) {
        return owners(state, name, namespace)
                .filter(owner -> !owner.equals(namespace) && !maySubmit.test(owner))
                .findFirst();
    }

    public static Optional<String> opposing(State state, String name, String namespace) {
        return opposing(state, name, namespace, _ -> false);
    }

    /** Says, as a sentence's end, how the owner can share the name. */
    public static String howToShare(String name, String owner, String namespace) {
        return name.equals(ServiceNameKey.EVERY_SERVICE)
                ? "link the gateway's services by name, or submit the job with a token for every namespace"
                : "choose another name, or have \"%s\" added to the meta key \"%s\" of the namespace \"%s\""
                        .formatted(namespace, RESERVATION + name, owner);
    }

    public static Stream<ServiceClaim> claimsOn(State state, String name) {
        return state.table(Kind.SERVICE_CLAIM).startingWith(name + "/");
    }

    /** Refuses a reservation that would have no effect, or would give a name two owners. */
    public static void requireValidReservations(State state, String namespace, Map<String, String> meta) {
        for (String key : meta.keySet()) {
            if (!key.startsWith(RESERVATION)) {
                continue;
            }
            String name = key.substring(RESERVATION.length());
            if (ServiceNameKey.of(name).filter(name::equals).isEmpty() || name.equals(ServiceNameKey.EVERY_SERVICE)) {
                throw Refusal.invalid("Meta: the key \"" + key
                        + "\" must end in one service's name, in lower case and without -sidecar-proxy");
            }
            reserving(state, name).filter(it -> !it.name().equals(namespace)).ifPresent(other -> {
                throw Refusal.invalid(
                        "Meta: the namespace \"%s\" has the key \"%s\" already".formatted(other.name(), key));
            });
        }
    }

    /** An owner that shares the name with the namespace is left out. */
    private static Stream<String> owners(State state, String name, String namespace) {
        if (name.equals(ServiceNameKey.EVERY_SERVICE)) {
            return state.table(Kind.NAMESPACE).all().map(Namespace::name);
        }
        Namespace reserving = reserving(state, name).orElse(null);
        if (reserving == null) {
            return claimsOn(state, name).min(Comparator.comparingLong(ServiceClaim::since)).stream()
                    .map(it -> it.job().namespace());
        }
        boolean shared = Stream.of(
                        reserving.meta().getOrDefault(RESERVATION + name, "").split(",", -1))
                .map(String::strip)
                .anyMatch(it -> it.equals(namespace) || it.equals(EVERY_NAMESPACE));
        return shared ? Stream.empty() : Stream.of(reserving.name());
    }

    private static Optional<Namespace> reserving(State state, String name) {
        String key = RESERVATION + name;
        return state.table(Kind.NAMESPACE)
                .all()
                .filter(it -> it.meta().containsKey(key))
                .findFirst();
    }
}
