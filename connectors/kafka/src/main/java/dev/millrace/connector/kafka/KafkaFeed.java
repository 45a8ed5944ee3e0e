package dev.millrace.connector.kafka;

import dev.millrace.core.connect.Feed;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Topics as a feed. Positions are offsets, and partitions have the numbers that {@link TopicNumbers} gives them.
 *
 * @param end null if it is read for ever
 * @param parts the columns of its messages' details
 */
record KafkaFeed(
        Clients clients,
        Subscription topics,
        Boundary start,
        @Nullable Boundary end,
        List<RecordPart> parts) implements Feed {
    @Override
    public boolean countsMessages() {
        return true;
    }

    @Override
    public String nameOf(int number) {
        TopicPartition partition = new TopicNumbers(topics).partition(number);
        return "partition " + partition.partition() + (topics.isSingle() ? "" : " of topic " + partition.topic());
    }

    @Override
    public Survey survey() {
        return new TopicSurvey(this);
    }

    @Override
    public Reader read() {
        return read(1);
    }

    @Override
    public Reader read(int partitions) {
        return new TopicReader(clients, topics, parts, partitions);
    }
}
