package dev.millrace.flinksql.plan;

import dev.millrace.operator.flow.Receiver;
import dev.millrace.operator.flow.Stage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The receivers of a job and the lines that explain it, gathered from the results backwards. */
final class Stages {
    private final Deque<Receiver> receivers = new ArrayDeque<>();
    private final Deque<String> descriptions = new ArrayDeque<>();
    private int lastId = Stage.SOURCE;

    int nextId() {
        return ++lastId;
    }

    <R extends Receiver> R add(R receiver) {
        receivers.push(receiver);
        return receiver;
    }

    void describeOurs(String operator) {
        descriptions.push("Millrace: " + operator);
    }

    void describeFlinks(String operator) {
        descriptions.push("Flink: " + operator);
    }

    /** Each comes after all that feed it. */
    List<Receiver> receivers() {
        return List.copyOf(receivers);
    }

    List<String> descriptions() {
        return List.copyOf(descriptions);
    }
}
