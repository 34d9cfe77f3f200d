package dev.caravan.e2e.architecture.broken.model.edge;

import org.apache.kafka.common.TopicPartition;

/** This class is a planted breach. */
public record LibraryUsesKafka(TopicPartition partition) {}
