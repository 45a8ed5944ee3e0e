package dev.millrace.planner.physical;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.connect.Target;
import dev.millrace.core.type.DataType;
import dev.millrace.operator.exchange.GroupKeys;
import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.exchange.ParcelType;
import dev.millrace.operator.exchange.SubtaskPartitioner;
import dev.millrace.operator.flow.Destination;
import dev.millrace.operator.flow.Flow;
import dev.millrace.operator.flow.Guest;
import dev.millrace.operator.flow.JoinStage;
import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.flow.Relay;
import dev.millrace.operator.flow.SequenceStage;
import dev.millrace.operator.flow.Stage;
import dev.millrace.operator.key.KeyGroups;
import dev.millrace.operator.source.MessageSource;
import dev.millrace.operator.source.SourceSpec;
import dev.millrace.operator.source.SourceStream;
import dev.millrace.operator.table.JoinedTables;
import dev.millrace.operator.task.FlowOperator;
import dev.millrace.operator.task.JoinOperator;
import dev.millrace.operator.task.ParcelOperator;
import dev.millrace.operator.task.ProblemWriterOperator;
import dev.millrace.operator.task.RelayOperator;
import dev.millrace.operator.task.ResultWriterOperator;
import dev.millrace.operator.task.SelectSink;
import dev.millrace.operator.task.SequenceOperator;
import dev.millrace.operator.task.SourceFlowOperator;
import dev.millrace.operator.task.StageOperator;
import dev.millrace.operator.task.WriterOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Wires a job's source, stages and writers together in Flink. Operators are known to checkpoints by their role. */
public final class JobAssembly {
    public static final String PROBLEMS_UID = "problems";

    private static final String SOURCE_UID = "source ";
    private static final String SOURCE_FLOWS_UID = "source flows";

    /** Where the rows of {@link Destination#results} go. */
    public record Output(Target target, String name, List<DataType> types) {}

    private final StreamExecutionEnvironment environment;
    private final JobContext context;
    private final JobLayout layout;
    private final boolean resumable;
    private final JobOutline.Builder outline;

    /** By stage, the outputs that lead to it. */
    private final Map<Integer, List<DataStream<Parcel>>> inputs = new HashMap<>();

    private final List<DataStream<Parcel>> problems = new ArrayList<>();
    private final Map<String, Integer> roles = new HashMap<>();

    public JobAssembly(
            StreamExecutionEnvironment environment, JobContext context, JobLayout layout, boolean resumable) {
        this.environment = environment;
        this.context = context;
        this.layout = layout;
        this.resumable = resumable;
        outline = new JobOutline.Builder(layout);
        environment.setParallelism(context.parallelism()).setMaxParallelism(KeyGroups.COUNT);
        // Each record is already a batch, so none waits for others.
        environment.setBufferTimeout(0).getConfig().enableObjectReuse();
        // A journal is right only if every subtask has heard the same watermarks at the barrier.
        environment.configure(new Configuration().set(CheckpointingOptions.ENABLE_UNALIGNED, false));
        addSource();
        for (Receiver receiver : layout.receivers()) {
            SingleOutputStreamOperator<Parcel> operator = add(receiver);
            outline.add(
                    receiver, operator.getName(), operator.getTransformation().getUid());
            connect(operator, receiver.flow());
            if (layout.setsRowsAside()) {
                problems.add(operator.getSideOutput(ParcelOperator.PROBLEMS));
            }
        }
    }

    public static boolean isSource(String uid) {
        return uid.startsWith(SOURCE_UID) && !uid.equals(SOURCE_FLOWS_UID);
    }

    public static String writerUid(int target) {
        return target == 0 ? "results" : "results" + target;
    }

    /** Returns the names under which the writers acknowledge a manual clock's probes. */
    public List<String> writeTo(List<Output> outputs) {
        List<String> writers = new ArrayList<>();
        for (int position = 0; position < outputs.size(); position++) {
            Output output = outputs.get(position);
            Destination destination = Destination.results(position);
            List<DataStream<Parcel>> results = inputsOf(destination.stage());
            String name = writerUid(position);
            WriterOperator.Setup setup = new WriterOperator.Setup(
                    context.job(), name, output.target(), results.size(), resumable, context.evaluation());
            ResultWriterOperator writer = new ResultWriterOperator(setup, destination, output.name(), output.types());
            problems.add(
                    add(union(results), "Write " + output.name(), name, writer).getSideOutput(ParcelOperator.PROBLEMS));
            IntStream.range(0, context.parallelism()).mapToObj(setup::writer).forEach(writers::add);
        }
        writers.add(addProblemWriter());
        handOverOutline(outputs.stream().map(Output::name).toList());
        return writers;
    }

    public CollectedResults collect() {

        handOverOutline(List.of(""));
        List<DataStream<Parcel>> results = inputsOf(Destination.RESULTS.stage());
        return new CollectedResults(
                SelectSink.addTo(union(results)), results.size() * context.parallelism(), List.of(addProblemWriter()));
    }

    private void handOverOutline(List<String> targets) {
        if (environment instanceof JobOutline.Keeper keeper) {
            keeper.keep(outline.endingIn(targets));
        }
    }

    private void addSource() {
        SourceSpec spec = new SourceSpec(
                context.job(),
                layout.streams(),
                layout.time(),
                layout.windows(),
                context.bounded(),
                context.futureTolerance(),
                context.evaluation());
        String names = layout.streams().stream().map(SourceStream::name).collect(Collectors.joining(", "));
        DataStream<Parcel> source = environment
                .fromSource(new MessageSource(spec), WatermarkStrategy.noWatermarks(), names, ParcelType.INSTANCE)
                .uid(SOURCE_UID + names);
        FlowOperator flows = new SourceFlowOperator(layout.sourceFlows(), layout.tables(), context.evaluation());
        flows.reportProblemsOf(context.job());
        SingleOutputStreamOperator<Parcel> operator = add(source, "Filter and pre-aggregate", SOURCE_FLOWS_UID, flows);
        connect(operator, new Flow.Fork(layout.sourceFlows()));
        problems.add(operator.getSideOutput(ParcelOperator.PROBLEMS));
    }

    private SingleOutputStreamOperator<Parcel> add(Receiver receiver) {
        JoinedTables tables = layout.tables();
        if (receiver instanceof Guest guest) {
            List<GuestWiring.Entry> entries = guest.entries().stream()
                    .map(this::inputsOf)
                    .map(feeding -> new GuestWiring.Entry(union(feeding), feeding.size()))
                    .toList();
            return requireNonNull(layout.guests().get(guest.id()))
                    .add(guest, uid(guest.role()), entries, tables, context);
        }
        DataStream<Parcel> input = union(inputsOf(receiver.id()));
        int senders = inputsOf(receiver.id()).size() * context.parallelism();
        if (receiver instanceof Stage stage) {
            return addKeyed(
                    input,
                    stage.operation().describe(),
                    new StageOperator(stage, senders, tables, context.evaluation()));
        } else if (receiver instanceof SequenceStage stage) {
            SequenceOperator.Input kind = stage.operation().runsOnClock()
                    ? new SequenceOperator.Input(senders, false, false)
                    : new SequenceOperator.Input(senders, arrivesOutOfOrder(stage), context.bounded());
            return addKeyed(
                    input,
                    stage.operation().describe(),
                    new SequenceOperator(stage, kind, tables, context.evaluation()));
        } else if (receiver instanceof JoinStage stage) {
            return addKeyed(
                    input,
                    stage.join().describe(),
                    new JoinOperator(stage, senders, resumable, tables, context.evaluation()));
        }
        Relay relay = (Relay) receiver;
        SubtaskPartitioner partitioner = new SubtaskPartitioner();
        return add(
                input.partitionCustom(partitioner, partitioner),
                relay.name(),
                uid(relay.name()),
                reporting(new RelayOperator(relay, senders, tables, context.evaluation())));
    }

    private SingleOutputStreamOperator<Parcel> addKeyed(
            DataStream<Parcel> input, String description, FlowOperator operator) {
        return add(
                input.keyBy(new GroupKeys(context.parallelism()), Types.INT),
                description,
                uid(description.substring(0, description.indexOf(' '))),
                reporting(operator));
    }

    private FlowOperator reporting(FlowOperator operator) {
        if (layout.setsRowsAside()) {
            operator.reportProblemsOf(context.job());
        }
        return operator;
    }

    /** Subtasks fire their windows at their own pace, so those results need sorting on system time too. */
    private boolean arrivesOutOfOrder(SequenceStage stage) {
        return layout.time() == SourceSpec.TimeKind.EVENT
                || layout.receivers().stream()
                        .filter(Stage.class::isInstance)
                        .flatMap(windows -> windows.flow().ends())
                        .anyMatch(send -> send.destination().stage() == stage.id());
    }

    private String uid(String role) {
        return role + " " + roles.merge(role, 1, Integer::sum);
    }

    private String addProblemWriter() {
        WriterOperator.Setup setup = new WriterOperator.Setup(
                context.job(),
                PROBLEMS_UID,
                context.problems(),
                problems.size() * context.parallelism(),
                resumable,
                context.evaluation());
        add(union(problems).global(), "Record problem rows", PROBLEMS_UID, new ProblemWriterOperator(setup))
                .setParallelism(1);
        return setup.writer(0);
    }

    private void connect(SingleOutputStreamOperator<Parcel> operator, Flow flow) {
        flow.ends()
                .map(send -> send.destination().stage())
                .distinct()
                .forEach(stage -> inputsOf(stage).add(operator.getSideOutput(ParcelOperator.outputTo(stage))));
    }

    private List<DataStream<Parcel>> inputsOf(int stage) {
        return inputs.computeIfAbsent(stage, unused -> new ArrayList<>());
    }

    private static SingleOutputStreamOperator<Parcel> add(
            DataStream<Parcel> input, String name, String uid, ParcelOperator operator) {
        return input.transform(name, ParcelType.INSTANCE, operator).uid(uid);
    }

    private static DataStream<Parcel> union(List<DataStream<Parcel>> streams) {
        return streams.stream().reduce(DataStream::union).orElseThrow();
    }
}
