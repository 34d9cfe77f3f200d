package dev.caravan.agent.vault;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;

/**
 * Task secrets are Vault as one task sees it, under that task's token. Equal queries share one read, and so one
 * certificate.
 */
public interface TaskSecrets {
    sealed interface Answer {}

    /** @param reply Vault's whole reply: {@code data}, {@code lease_id}, {@code lease_duration} and the rest */
    record Found(JsonNode reply) implements Answer {
        @Override
        public String toString() {
            return "a secret";
        }
    }

    /** Vault says that there is nothing at the path. */
    record Missing() implements Answer {}

    /**
     * Vault did not say: it is away or sealed, or it refused. The answer before stands, and the read is tried again.
     *
     * @param reason fit for a task event
     */
    record Failed(String reason) implements Answer {}

    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Returns at once. The listener gets the first answer, and then each one that differs from the one before, one at a
     * time. It must not block, and may be called before this returns.
     */
    Subscription watch(VaultQuery query, Consumer<Answer> listener);
}
