package dev.caravan.e2e.architecture.broken.api.edge;

import org.apache.kafka.common.TopicPartition;

/** An edge package may use a framework. */
public record EdgeUsesKafka(TopicPartition partition) {}
