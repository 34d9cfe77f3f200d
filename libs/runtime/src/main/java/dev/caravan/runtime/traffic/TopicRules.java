package dev.caravan.runtime.traffic;

import static dev.caravan.runtime.traffic.KafkaFinding.fault;
import static dev.caravan.runtime.traffic.KafkaFinding.warning;

import dev.caravan.events.TopicPrefix;
import dev.caravan.events.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The topic rules say what is wrong with a topic, or with an account's rights on it. */
public record TopicRules(KafkaAccount account, TopicPrefix prefix) {
    /** A record grows by its seals and headers, and by a third where it is encrypted. */
    private static final int LEAST_MESSAGE_BYTES = Topics.MAX_RECORD_BYTES * 3 / 2;

    public List<KafkaFinding> findings(String topic, TopicState state) {
        String name = prefix.inKafka(topic);
        return switch (state) {
            case TopicState.Hidden _ ->
                account.needs(topic).isEmpty() ? List.of(unchecked("Describe", name)) : lacking(topic, Set.of());
            case TopicState.Missing(var notCreated) ->
                List.of(notCreated.map(why -> uncreated(name, why)).orElseGet(() -> awaited(name)));
            case TopicState.Present present -> {
                var findings = new ArrayList<>(lacking(topic, present.granted()));
                if (account.keepsTopics()) {
                    findings.addAll(unsuitable(name, present));
                }
                yield findings;
            }
        };
    }

    private List<KafkaFinding> lacking(String topic, Set<KafkaAccount.Right> granted) {
        return account.needs(topic).stream()
                .filter(right -> !granted.contains(right))
                .map(right -> fault(lacks(right.toString(), prefix.inKafka(topic))))
                .toList();
    }

    private static List<KafkaFinding> unsuitable(String name, TopicState.Present topic) {
        var findings = new ArrayList<KafkaFinding>();
        if (topic.partitions() > 1) {
            findings.add(warning("The topic %s has %d partitions, but only partition 0 is used. One is enough"
                    .formatted(name, topic.partitions())));
        }
        if (topic.settings().isEmpty()) {
            findings.add(unchecked("DescribeConfigs", name));
        }
        Map<String, String> settings = topic.settings().orElse(Map.of());
        String policy = settings.getOrDefault("cleanup.policy", "delete");
        if (policy.contains("compact")) {
            findings.add(fault(
                    "The topic %s has cleanup.policy=%s, which drops records and refuses those without a key. Set it to delete"
                            .formatted(name, policy)));
        }
        String limit = settings.getOrDefault("max.message.bytes", "");
        if (limit.matches("\\d{1,9}") && Integer.parseInt(limit) < LEAST_MESSAGE_BYTES) {
            findings.add(fault("The topic %s has max.message.bytes=%s. Set it to at least %d"
                    .formatted(name, limit, LEAST_MESSAGE_BYTES)));
        }
        return findings;
    }

    private static KafkaFinding uncreated(String name, String why) {
        return fault(
                "The topic %s does not exist, and cannot be created: %s. Create it with one partition, or correct %s"
                        .formatted(name, why, TopicPrefix.SETTING));
    }

    private static KafkaFinding awaited(String name) {
        return new KafkaFinding(
                KafkaFinding.Severity.WAITING,
                "The topic %s does not exist yet. Waiting for job-api, with the same %s, to create it"
                        .formatted(name, TopicPrefix.SETTING));
    }

    private static KafkaFinding unchecked(String operation, String name) {
        return warning(lacks(operation, name) + ", so its settings are not checked");
    }

    private static String lacks(String operation, String name) {
        return "This service's Kafka account lacks the right " + operation + " on the topic " + name;
    }
}
