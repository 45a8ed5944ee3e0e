package dev.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.connect.Feed;
import dev.millrace.core.error.MillraceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Creates, fills, reads and deletes topics of a real broker. */
@Timeout(120)
class TopicsIT extends BrokerFixture {
    @Test
    void linesComeBackInOrder() {
        String topic = cluster.newName();
        assertThat(cluster.produce(topic, 0, "one", "", "三")).isEqualTo(3);
        assertThat(cluster.consume(topic)).containsExactly("one", "", "三");
    }

    @Test
    void aTopicGrowsButDoesNotShrink() {
        String topic = cluster.newName();
        cluster.topics().create(topic, 2);
        assertThatThrownBy(() -> cluster.produce(topic, 2, "x")).hasMessageEndingWith("has no partition 2");
        cluster.topics().create(topic, 3);
        cluster.produce(topic, 2, "x");
        assertThat(cluster.consume(topic)).containsExactly("x");
        assertThatThrownBy(() -> cluster.topics().create(topic, 1)).hasMessageEndingWith("already has 3 partitions");
    }

    @Test
    void aDeletedTopicComesBackEmpty() {
        String topic = cluster.newName();
        cluster.produce(topic, 0, "old");
        cluster.topics().delete(List.of(topic, "never-created"));
        assertThat(cluster.topics().names()).doesNotContain(topic);
        cluster.produce(topic, 0, "new");
        assertThat(cluster.consume(topic)).containsExactly("new");
    }

    @Test
    void aFixedTimestampIsKeptHoweverFarAhead() {
        String topic = cluster.newName();
        long year2100 = 4_102_444_800_000L;
        cluster.topics()
                .produce(topic, List.of(new byte[1]).iterator(), OptionalInt.empty(), OptionalLong.of(year2100));
        try (Feed.Reader reader = cluster.topics().feed(topic).read()) {
            reader.assign(0, 0);
            assertThat(reader.poll(Duration.ofMinutes(1)).get(0).timestamps()[0])
                    .isEqualTo(year2100);
        }
    }

    @Test
    void anOversizedLineIsNamedAndTheLongestAllowedGoesThrough() throws Exception {
        String topic = cluster.newTopicWithLimit(1000);
        String longest = "x".repeat(872);
        assertThatThrownBy(() -> cluster.produce(topic, 0, "a", longest, longest + "x", "b"))
                .isInstanceOf(MillraceException.class)
                .hasMessage("line 3 has 873 bytes, and topic " + topic + " takes at most 872");
        assertThat(cluster.consume(topic)).containsExactly("a", longest);
    }

    @Test
    void followingWaitsForMessagesInNewPartitions() {
        String topic = cluster.newName();
        cluster.produce(topic, 0, "first");
        List<String> seen = new ArrayList<>();
        cluster.topics().consume(topic, true, message -> {
            seen.add(new String(message, UTF_8));
            if (seen.size() == 1) {
                cluster.topics().create(topic, 2);
                cluster.produce(topic, 1, "second");
            }
            return seen.size() < 2;
        });
        assertThat(seen).containsExactly("first", "second");
    }
}
