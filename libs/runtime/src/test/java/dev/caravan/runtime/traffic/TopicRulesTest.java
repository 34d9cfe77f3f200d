package dev.caravan.runtime.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.events.TopicPrefix;
import dev.caravan.events.Topics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** These are the findings that {@code LeastRightsTest} does not provoke on a real Kafka. */
class TopicRulesTest {
    private static final TopicRules JOB_API = new TopicRules(KafkaAccount.JOB_API, new TopicPrefix("a."));
    private static final TopicRules SCHEDULER = new TopicRules(KafkaAccount.SCHEDULER, new TopicPrefix("a."));
    private static final Set<KafkaAccount.Right> ALL = Set.of(KafkaAccount.Right.values());

    @Test
    void sparePartitionsAndUnreadableSettingsAreOnlyWarnings() {
        var topic = new TopicState.Present(ALL, 6, Optional.empty());

        assertThat(JOB_API.findings(Topics.PLANS, topic))
                .noneMatch(KafkaFinding::stopsWork)
                .map(KafkaFinding::text)
                .satisfiesExactly(
                        it -> assertThat(it).contains("a.plans has 6 partitions"),
                        it -> assertThat(it).contains("DescribeConfigs on the topic a.plans"));
        assertThat(SCHEDULER.findings(Topics.PLANS, topic)).isEmpty();
    }

    @Test
    void aHiddenTopicLacksEachRightThatTheServiceNeeds() {
        assertThat(SCHEDULER.findings(Topics.HEARTBEATS, new TopicState.Hidden()))
                .allMatch(KafkaFinding::stopsWork)
                .map(KafkaFinding::text)
                .satisfiesExactly(
                        it -> assertThat(it).endsWith("Read on the topic a.heartbeats"),
                        it -> assertThat(it).endsWith("Write on the topic a.heartbeats"));
        assertThat(JOB_API.findings(Topics.HEARTBEATS, new TopicState.Hidden()))
                .singleElement()
                .matches(it -> !it.stopsWork() && it.text().contains("Describe on the topic a.heartbeats"));
    }

    @Test
    void aMissingTopicIsAFaultOnlyForTheServiceThatFailedToCreateIt() {
        assertThat(SCHEDULER.findings(Topics.PLANS, new TopicState.Missing(Optional.empty())))
                .map(KafkaFinding::severity)
                .containsExactly(KafkaFinding.Severity.WAITING);
        assertThat(JOB_API.findings(Topics.PLANS, new TopicState.Missing(Optional.of("no right"))))
                .map(KafkaFinding::severity)
                .containsExactly(KafkaFinding.Severity.FAULT);
    }

    @Test
    void anyCompactionIsAFaultAndTheLargestLimitIsNone() {
        var settings = Map.of("cleanup.policy", "delete,compact", "max.message.bytes", "2147483647");

        assertThat(JOB_API.findings(Topics.PLANS, new TopicState.Present(ALL, 1, Optional.of(settings))))
                .singleElement()
                .matches(it -> it.stopsWork() && it.text().contains("cleanup.policy=delete,compact"));
    }

    @Test
    void aPrefixThatKafkaWouldRefuseIsRefusedByName() {
        assertThatThrownBy(() -> new TopicPrefix("team/a")).hasMessageContaining("caravan.kafka.topic-prefix");
    }
}
