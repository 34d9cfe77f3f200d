package dev.caravan.broker;

import java.util.List;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;

/** This authorizer lets a client that has not logged in read topics, alone or in a group, and do nothing else. */
public final class AnonymousReaders extends StandardAuthorizer {
    private static final Set<AclOperation> READING = Set.of(AclOperation.READ, AclOperation.DESCRIBE);
    private static final Set<ResourceType> READABLE = Set.of(ResourceType.TOPIC, ResourceType.GROUP);

    @Override
    public List<AuthorizationResult> authorize(AuthorizableRequestContext request, List<Action> actions) {
        if (!request.principal().equals(KafkaPrincipal.ANONYMOUS)) {
            return super.authorize(request, actions);
        }
        return actions.stream()
                .map(action -> READING.contains(action.operation())
                                && READABLE.contains(action.resourcePattern().resourceType())
                        ? AuthorizationResult.ALLOWED
                        : AuthorizationResult.DENIED)
                .toList();
    }
}
