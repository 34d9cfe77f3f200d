package dev.caravan.runtime.traffic;

/** A Kafka finding is something about Kafka that an operator should know. */
public record KafkaFinding(Severity severity, String text) {
    public enum Severity {
        /** The service works all the same. */
        WARNING,
        /** The service cannot work yet, as is usual at a cluster's first start. */
        WAITING,
        /** The service cannot work until an operator acts. */
        FAULT
    }

    public static KafkaFinding fault(String text) {
        return new KafkaFinding(Severity.FAULT, text);
    }

    public static KafkaFinding warning(String text) {
        return new KafkaFinding(Severity.WARNING, text);
    }

    public boolean stopsWork() {
        return severity != Severity.WARNING;
    }
}
