package dev.caravan.runtime.traffic;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A topic's state is what Kafka tells one account of it. */
public sealed interface TopicState {
    /** The account has no right at all, so Kafka does not even say whether the topic exists. */
    record Hidden() implements TopicState {}

    /** @param notCreated why an attempt to create it failed, if one was made */
    record Missing(Optional<String> notCreated) implements TopicState {}

    /** @param settings empty if the account may not read them, or did not ask */
    record Present(Set<KafkaAccount.Right> granted, int partitions, Optional<Map<String, String>> settings)
            implements TopicState {}
}
