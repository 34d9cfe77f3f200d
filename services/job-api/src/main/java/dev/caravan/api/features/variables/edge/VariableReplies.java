package dev.caravan.api.features.variables.edge;

import dev.caravan.api.features.keys.VariableCipher;
import dev.caravan.api.features.keys.edge.KeyringProvider;
import dev.caravan.api.features.variables.VariableView;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.VariableCapability;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.store.Write;
import dev.caravan.ledger.variables.VariableRules;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.core.Response;
import java.time.Instant;

/**
 * These replies show a caller as much of a variable as it may see: items to a reader, and the lock's id to a writer.
 */
record VariableReplies(VariableKey key, Access access, KeyringProvider keys) {
    boolean may(VariableCapability wanted) {
        return access.mayVariable(key.namespace(), key.path(), wanted);
    }

    Uni<VariableView> view(Variable variable, boolean withItems) {
        VariableView bare = VariableView.of(variable, Instant.now(), may(VariableCapability.WRITE));
        return withItems && may(VariableCapability.READ)
                ? keys.with(keyring -> bare.withItems(VariableCipher.open(keyring, variable)))
                : Uni.createFrom().item(bare);
    }

    Uni<Response> to(Write.Done<VariableRules.Outcome> done, boolean withItems) {
        Uni<VariableView> blank = Uni.createFrom().item(VariableView.blank(key));
        return switch (done.value()) {
            case VariableRules.Written(Variable variable) ->
                view(variable, withItems).map(it -> Replies.written(done.index(), it));
            case VariableRules.Deleted _ ->
                Uni.createFrom()
                        .item(Response.noContent()
                                .header("X-Nomad-Index", done.index())
                                .build());
            case VariableRules.Moved moved ->
                moved.current().map(it -> view(it, true)).orElse(blank).map(VariableReplies::conflict);
            case VariableRules.Locked _ -> blank.map(VariableReplies::conflict);
        };
    }

    private static Response conflict(VariableView current) {
        return Response.fromResponse(Replies.written(current.modifyIndex(), current))
                .status(Response.Status.CONFLICT)
                .build();
    }
}
