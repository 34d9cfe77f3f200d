package dev.caravan.e2e.architecture.broken.api;

import org.apache.kafka.common.TopicPartition;

/** This class is a planted breach. */
public record CoreUsesKafka(TopicPartition partition) {}
