package dev.caravan.api.plumbing.acl.rules;

import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Caller;
import dev.caravan.ledger.state.State;
import dev.caravan.model.namespace.Namespace;
import java.util.function.UnaryOperator;

/**
 * An access request is as much of a request as an access rule needs to know.
 *
 * @param name the path's first variable part, decoded
 * @param parameter of the query; empty if absent
 * @param namedNamespace that of the rule's subject if it has one, and else the request's, if it names one
 */
public record AccessRequest(
        Caller caller, State state, String name, UnaryOperator<String> parameter, String namedNamespace) {

    public Access access() {
        return caller.access();
    }

    public String namespace() {
        return namedNamespace.isEmpty() ? Namespace.DEFAULT : namedNamespace;
    }
}
