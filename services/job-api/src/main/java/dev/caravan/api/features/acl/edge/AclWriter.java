package dev.caravan.api.features.acl.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.api.features.acl.TokenRules;
import dev.caravan.api.plumbing.http.edge.Replies;
import dev.caravan.api.store.Write;
import dev.caravan.api.store.edge.Store;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** The ACL writer commits changes to tokens, policies and roles, and bootstraps at start if the settings say so. */
@Singleton
class AclWriter {
    private static final Logger LOG = Logger.getLogger(AclWriter.class);

    private final Store store;
    private final JobApiConfig.Acl settings;

    AclWriter(Store store, JobApiConfig settings) {
        this.store = store;
        this.settings = settings.acl();
    }

    /** With a token in the settings, there is no moment in which the first comer could bootstrap. */
    void start(@Observes @Priority(2) StartupEvent starting) {
        long reset = settings.bootstrapResetIndex();
        if (settings.enabled() && settings.bootstrapToken().isPresent()) {
            store.commit(Write.of(draft -> {
                        if (TokenRules.mayBootstrap(draft.state(), reset)) {
                            TokenRules.bootstrap(
                                    draft, settings.bootstrapToken().orElseThrow(), reset);
                        }
                        return draft.index();
                    }))
                    .await()
                    .indefinitely();
        } else if (settings.enabled() && TokenRules.mayBootstrap(store.state(), reset)) {
            LOG.warn("ACLs are not bootstrapped: whoever first runs `caravan acl bootstrap` gets a management token");
        }
    }

    void requireEnabled() {
        if (!settings.enabled()) {
            throw Refusal.invalid("ACL support disabled: set caravan.acl.enabled on job-api");
        }
    }

    /** @param rule gives the reply's body */
    Uni<Response> commit(Function<Draft, Object> rule) {
        requireEnabled();
        return store.commit(Write.of(rule)).map(done -> Replies.written(done.index(), done.value()));
    }
}
