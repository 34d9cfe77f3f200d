package dev.caravan.events;

/**
 * A topic prefix stands before each of the {@link Topics} in Kafka, and nowhere else: seals, meters and traces use the
 * plain names.
 *
 * @param value empty for none
 */
public record TopicPrefix(String value) {
    public static final String SETTING = "caravan.kafka.topic-prefix";

    public TopicPrefix {
        if (!value.matches("[a-zA-Z0-9._-]{0,200}")) {
            throw new IllegalArgumentException(
                    SETTING + " must be at most 200 letters, digits, dots, dashes and underscores");
        }
    }

    public String inKafka(String topic) {
        return value + topic;
    }

    public String plain(String inKafka) {
        return inKafka.startsWith(value) ? inKafka.substring(value.length()) : inKafka;
    }
}
