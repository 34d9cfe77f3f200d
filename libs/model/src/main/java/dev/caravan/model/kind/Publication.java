package dev.caravan.model.kind;

import dev.caravan.model.id.DeploymentId;
import dev.caravan.model.id.JobKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A publication says how the changes of one kind of record appear as public events.
 *
 * @param member the name under which an event's {@code Payload} holds the record
 * @param shown leaves out of a record what is not public
 */
public record Publication<V>(String topic, String member, Function<V, Keys> keys, UnaryOperator<V> shown) {
    /**
     * These keys are what a subscription matches an event by.
     *
     * @param namespace empty for a record that belongs to none
     */
    public record Keys(String key, String namespace, List<String> filterKeys) {
        static Keys of(String key) {
            return new Keys(key, "", List.of());
        }

        static Keys ofJob(String key, JobKey job, @Nullable DeploymentId deployment) {
            return new Keys(
                    key,
                    job.namespace(),
                    deployment == null ? List.of(job.id()) : List.of(job.id(), deployment.value()));
        }
    }

    static <V> Optional<Publication<V>> as(String topic, String member, Function<V, Keys> keys) {
        return as(topic, member, keys, UnaryOperator.identity());
    }

    static <V> Optional<Publication<V>> as(
            String topic, String member, Function<V, Keys> keys, UnaryOperator<V> shown) {
        return Optional.of(new Publication<>(topic, member, keys, shown));
    }

    static <V> Optional<Publication<V>> none() {
        return Optional.empty();
    }
}
