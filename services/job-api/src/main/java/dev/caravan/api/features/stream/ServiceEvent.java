package dev.caravan.api.features.stream;

import dev.caravan.api.features.services.CatalogFollower;
import dev.caravan.api.features.services.Instance;
import java.util.List;
import java.util.Map;

/**
 * A service event is a change of the built-in catalog, in the shape of the other events. It holds tags, so it is never
 * sent to Kafka.
 */
record ServiceEvent(
        String topic,
        String type,
        String key,
        String namespace,
        List<String> filterKeys,
        long index,
        boolean deleted,
        Map<String, Instance> payload) {
    static final String TOPIC = "Service";

    static ServiceEvent of(CatalogFollower.Update update, long index) {
        Instance instance = update.instance();
        return new ServiceEvent(
                TOPIC,
                update.ended() ? "ServiceDeregistration" : "ServiceRegistration",
                instance.id(),
                instance.namespace(),
                List.of(instance.jobId(), instance.serviceName()),
                index,
                update.ended(),
                Map.of(TOPIC, instance));
    }
}
