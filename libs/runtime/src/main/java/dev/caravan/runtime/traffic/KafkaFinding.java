package dev.caravan.runtime.traffic;

/**
 * A Kafka finding is something that an operator should mend.
 *
 * @param isFault whether the service cannot do its work meanwhile, which makes it unready
 */
public record KafkaFinding(boolean isFault, String text) {
    public static KafkaFinding fault(String text) {
        return new KafkaFinding(true, text);
    }

    public static KafkaFinding warning(String text) {
        return new KafkaFinding(false, text);
    }
}
