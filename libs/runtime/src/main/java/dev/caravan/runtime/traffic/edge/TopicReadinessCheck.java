package dev.caravan.runtime.traffic.edge;

import jakarta.inject.Singleton;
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
    private final KafkaTraffic traffic;

    TopicReadinessCheck(KafkaTraffic traffic) {
        this.traffic = traffic;
    }

    @Override
    public HealthCheckResponse call() {
        var answer = HealthCheckResponse.named("topics").up();
        for (String topic : traffic.silentTopics()) {
            String since = traffic.silence(topic)
                    .map(it -> "for " + it.toSeconds() + " s")
                    .orElse("yet");
            answer.down().withData(topic, "nothing heard " + since + ": is Kafka, job-api or PostgreSQL away?");
        }
        return answer.build();
    }
}
