package dev.caravan.runtime.traffic.edge;

import dev.caravan.events.Topics;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * This check calls a service ready while it receives the head that job-api sends each second. That Kafka record has
 * passed through all that the service depends on: PostgreSQL elects its sender, job-api sends it, and Kafka carries it.
 */
@Readiness
@Singleton
class TopicReadinessCheck implements HealthCheck {
    private static final List<String> TOPICS_WITH_HEADS = List.of(Topics.CLUSTER_EVENTS, Topics.ASSIGNMENTS);
    private static final Duration MAX_SILENCE = Duration.ofSeconds(5);

    private final KafkaTraffic traffic;
    private final KafkaClientService clients;

    TopicReadinessCheck(KafkaTraffic traffic, KafkaClientService clients) {
        this.traffic = traffic;
        this.clients = clients;
    }

    @Override
    public HealthCheckResponse call() {
        var answer = HealthCheckResponse.named("topics").up();
        for (String topic : TOPICS_WITH_HEADS) {
            if (clients.getConsumerChannels().contains(topic)) {
                Optional<Duration> silence = traffic.silence(topic);
                if (silence.filter(it -> it.compareTo(MAX_SILENCE) < 0).isEmpty()) {
                    String since =
                            silence.map(it -> "for " + it.toSeconds() + " s").orElse("yet");
                    answer.down().withData(topic, "nothing heard " + since + ": is Kafka, job-api or PostgreSQL away?");
                }
            }
        }
        return answer.build();
    }
}
