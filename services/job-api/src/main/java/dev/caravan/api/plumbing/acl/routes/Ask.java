package dev.caravan.api.plumbing.acl.routes;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.ledger.state.State;
import dev.caravan.model.namespace.Namespace;
import java.util.function.UnaryOperator;

/**
 * A request, as far as a rule needs to know it.
 *
 * @param name the path's first variable part, decoded
 * @param parameter of the query; empty if absent
 * @param namedNamespace that of the rule's subject if it has one, and else the request's, if it names one
 * @param bodyName the body's {@code Name}, for a rule that asks for it
 */
public record Ask(
        Caller caller,
        State state,
        String name,
        UnaryOperator<String> parameter,
        String namedNamespace,
        String bodyName) {

    public Access access() {
        return caller.access();
    }

    public String namespace() {
        return namedNamespace.isEmpty() ? Namespace.DEFAULT : namedNamespace;
    }
}
