package dev.millrace.cli;

import dev.millrace.cli.session.Terms;
import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Script;
import dev.millrace.core.error.Span;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace run}. */
@Command(name = "run", description = "Runs SQL, and stays up while its jobs run. Ctrl-C stops them cleanly.")
final class RunCommand extends SqlCommand {
    @Parameters(paramLabel = "FILE", description = "Scripts in UTF-8. With none and no -e, or for -, standard input.")
    private List<Path> files = List.of();

    @Option(names = "-e", paramLabel = "SQL", description = "Statements to run, after any files. Repeatable.")
    private List<String> statements = List.of();

    @Option(
            names = "--input",
            paramLabel = "TOPIC=FILE",
            converter = TopicInput.Converter.class,
            description = "First load a topic from a file's rows. Repeatable. Implies --sandbox --bounded.")
    private List<TopicInput> inputs = List.of();

    @Mixin
    private MessageOptions inputOptions = new MessageOptions();

    @Option(names = "--detach", description = "Exit at the script's end, and leave its jobs to the home's server.")
    private boolean detach;

    @Override
    void checkUsage() {
        if (inputs.isEmpty() && inputOptions.anyGiven().isPresent()) {
            throw wrongUsage(inputOptions.anyGiven().get() + " needs --input");
        }
        Stream<Path> allFiles =
                Stream.concat(scriptFiles().stream(), inputs.stream().map(TopicInput::file));
        if (allFiles.filter(InputFiles.STANDARD_INPUT::equals).count() > 1) {
            throw wrongUsage("Standard input can be read only once");
        }
    }

    @Override
    int run(Workspace workspace, StopSignal signal) {
        inputs.forEach(input -> InputFiles.requireExists(input.file()));
        return new ScriptsRun(workspace, signal, terms(workspace, Terms.Purpose.SCRIPTS), format())
                .loading(inputs, inputOptions)
                .detaching(detach)
                .run(this::readScripts);
    }

    @Override
    boolean isSandbox() {
        return super.isSandbox() || !inputs.isEmpty();
    }

    @Override
    boolean isBounded() {
        return super.isBounded() || !inputs.isEmpty();
    }

    private List<Script> readScripts() {
        if (files.isEmpty() && statements.isEmpty() && Console.isInputTyped()) {
            Console.tell("Type SQL, and end it with Ctrl-D.");
        }
        return Stream.concat(
                        scriptFiles().stream().map(InputFiles::script),
                        statements.stream().map(RunCommand::argumentScript))
                .toList();
    }

    /** Java has already decoded the argument, and left this mark for each byte that it could not. */
    private static Script argumentScript(String text) {
        Script script = new Script("-e", text);
        int mark = text.indexOf('\uFFFD');
        if (mark >= 0) {
            throw new MillraceException(
                    new Span(script, mark, mark + 1),
                    "this argument is not UTF-8 text",
                    "Set the terminal to UTF-8, or put the SQL in a UTF-8 file.");
        }
        return script;
    }

    private List<Path> scriptFiles() {
        return files.isEmpty() && statements.isEmpty() ? List.of(InputFiles.STANDARD_INPUT) : files;
    }
}
