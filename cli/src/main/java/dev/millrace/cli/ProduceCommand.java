package dev.millrace.cli;

import dev.millrace.connector.kafka.Topics;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace produce}. */
@Command(name = "produce", description = "Publishes each row of a file or of standard input to a topic.")
final class ProduceCommand extends TopicCommand {
    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "Default: standard input.")
    private Path file = InputFiles.STANDARD_INPUT;

    @Option(names = "--partition", paramLabel = "N", description = "Default: 0, so that the lines keep their order.")
    private int partition;

    @Mixin
    private MessageOptions options = new MessageOptions();

    @Override
    int run(Workspace workspace, StopSignal signal) {
        InputFiles.requireExists(file);
        return super.run(workspace, signal);
    }

    @Override
    void transfer(Topics topics, String topic) {
        if (file.equals(InputFiles.STANDARD_INPUT) && Console.isInputTyped()) {
            Console.tell("Type a message on each line, and end with Ctrl-D.");
        }
        long count = MessageFile.read(
                file,
                options,
                Console::tell,
                messages -> topics.produce(
                        topic, messages, OptionalInt.of(partition), OptionalLong.empty(), sent -> messages.place()));
        Console.tell("Published " + Console.count(count, "message") + " to topic " + topic + ".");
    }

    @Override
    int whenStopped() {
        Console.tell("Stopped before the end of the input.");
        return FAILED;
    }
}
