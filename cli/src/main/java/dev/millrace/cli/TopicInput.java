package dev.millrace.cli;

import dev.millrace.connector.kafka.Topics;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine;

/** One {@code --input TOPIC=FILE}. */
record TopicInput(String topic, Path file) {
    /** Loads the files, all with one timestamp, so that a system-time window holds all their rows or none. */
    static void load(List<TopicInput> inputs, MessageOptions options, Topics topics) {
        Set<String> existing = topics.names();
        inputs.stream()
                .map(TopicInput::topic)
                .distinct()
                .filter(topic -> existing.contains(topic) && !isEmpty(topic, topics))
                .forEach(topic ->
                        Console.tell("Topic " + topic + " already holds messages in this home. They are read too."));
        OptionalLong now = OptionalLong.of(System.currentTimeMillis());
        for (TopicInput input : inputs) {
            long count = MessageFile.read(
                    input.file,
                    options,
                    Console::tell,
                    messages ->
                            topics.produce(input.topic, messages, OptionalInt.empty(), now, sent -> messages.place()));
            Console.tell("Loaded " + Console.count(count, "message") + " of " + InputFiles.name(input.file)
                    + " into topic " + input.topic + ".");
        }
    }

    /** A misspelt topic would otherwise show only as an empty result. */
    static void tellOfUnloadedTopics(List<TopicInput> inputs, Topics topics) {
        for (String topic : topics.names()) {
            if (inputs.stream().noneMatch(input -> input.topic.equals(topic)) && isEmpty(topic, topics)) {
                Console.tell("Topic " + topic + " is empty: no --input names it, and no job wrote to it.");
            }
        }
    }

    private static boolean isEmpty(String topic, Topics topics) {
        AtomicBoolean empty = new AtomicBoolean(true);
        topics.consume(topic, false, message -> {
            empty.set(false);
            return false;
        });
        return empty.get();
    }

    /** Reads the option's value. */
    static final class Converter implements CommandLine.ITypeConverter<TopicInput> {
        @Override
        public TopicInput convert(String value) {
            String[] parts = value.split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
                throw new CommandLine.TypeConversionException("write TOPIC=FILE, such as orders=orders.csv");
            }
            return new TopicInput(parts[0], InputFiles.path(parts[1]));
        }
    }
}
