/**
 * Kafka topics, on Kafka's own client. {@link dev.millrace.connector.kafka.KafkaConnector} serves streams and
 * {@link dev.millrace.connector.kafka.KafkaTables} serves Flink SQL's tables, with the same feed and target.
 * {@link dev.millrace.connector.kafka.Topics} serves commands that work on topics directly.
 */
@NullMarked
package dev.millrace.connector.kafka;

import org.jspecify.annotations.NullMarked;
