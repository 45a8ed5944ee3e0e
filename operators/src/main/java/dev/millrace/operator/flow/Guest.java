package dev.millrace.operator.flow;

import java.util.List;

/**
 * One of Flink's own SQL operators, which works on Flink's rows, and what follows it up to the next shuffle.
 *
 * @param entries for each of its inputs, the stage to which flows send their rows, without a shuffle
 * @param role by which checkpoints know it
 */
public record Guest(int id, List<Integer> entries, String role, Flow flow) implements Receiver {}
