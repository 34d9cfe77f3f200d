package dev.caravan.agent.node;

import dev.caravan.events.internal.JobApiClient;
import dev.caravan.events.internal.NodeRegistration;
import dev.caravan.model.node.AgentEndpoint;
import dev.caravan.model.node.Node;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The membership keeps this process registered as its node's agent, until a newer process takes its place. */
final class Membership {
    private static final System.Logger LOG = System.getLogger(Membership.class.getName());
    private static final int FENCED = 409;

    private final NodeIdentity identity;
    private final JobApiClient api;
    private final Optional<String> region;
    private final String process = NodeIdentity.randomToken();
    private final Consumer<String> onFenced;
    private volatile long session;
    private @Nullable Node registered;
    private int registeredAtLevel;
    private String complaint = "";
    private boolean refused;

    Membership(NodeIdentity identity, JobApiClient api, Optional<String> region, Consumer<String> onFenced) {
        this.identity = identity;
        this.api = api;
        this.region = region;
        this.onFenced = onFenced;
    }

    /** The session is 0 until the first node registration. */
    long session() {
        return session;
    }

    /** Whether the last attempt that failed was answered with a no, which only an operator can change. */
    boolean wasRefused() {
        return refused;
    }

    /** Makes the next {@link #ensure} register though nothing has changed here. */
    synchronized void forgetRegistration() {
        registered = null;
    }

    /** Returns whether the cluster has this description now. */
    boolean ensure(Node node, AgentEndpoint endpoint) throws InterruptedException {
        if (isRegistered(node)) {
            return true;
        }
        try {
            var answer = api.register(new NodeRegistration(node, identity.secret(), process, session, endpoint));
            if (region.isPresent() && !region.get().equals(answer.region())) {
                onFenced.accept("caravan.node.region is \"" + region.get() + "\", but job-api is in region \""
                        + answer.region() + "\"");
                return false;
            }
            identity.keepToken(answer.token());
            long given = answer.session();
            if (given != session || !complaint.isEmpty()) {
                LOG.log(Level.INFO, "Registered as node {0} ({1}) at {2}", node.name(), node.id(), node.address());
            }
            accepted(node, given);
            return true;
        } catch (IOException e) {
            refused = e instanceof JobApiClient.Refused;
            if (e instanceof JobApiClient.Refused refusal && refusal.status() == FENCED) {
                onFenced.accept("another agent process has registered as node " + node.id());
            } else if (!complaint.equals(e.toString())) {
                complaint = e.toString();
                if (refused) {
                    LOG.log(Level.ERROR, "job-api refuses this node, so it gets no work: {0}", e.getMessage());
                } else {
                    LOG.log(Level.WARNING, "Cannot register with job-api, and will keep trying: {0}", complaint);
                }
            }
            return false;
        }
    }

    private synchronized boolean isRegistered(Node node) {
        // job-api leaves out of a description what its format level lacks, so a rise calls for it again.
        return node.equals(registered) && registeredAtLevel == api.formatLevel();
    }

    private synchronized void accepted(Node node, long given) {
        session = given;
        registered = node;
        registeredAtLevel = api.formatLevel();
        complaint = "";
    }
}
