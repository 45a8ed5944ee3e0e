package dev.millrace.expression.compile;

import static java.util.Objects.requireNonNull;

import dev.millrace.core.batch.Vector;
import dev.millrace.core.type.Storage;
import dev.millrace.core.value.Text;
import dev.millrace.expression.function.RowFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The Java source of a {@link RowLoop}. Each node becomes a few statements that leave its value in {@code vN} and whether
 * it is NULL in {@code nN}.
 *
 * <p>The source holds no constant and no column number, so no user's text can become code, and expressions of one shape
 * share a class. A method takes a fixed number of nodes and hands the rest to further methods, which keeps each far below
 * the 8,000 bytes past which the JIT leaves a method interpreted.
 */
final class LoopSource {
    static final String CLASS_NAME = "GeneratedLoop";

    private static final int NODES_PER_METHOD = 48;

    /** A field takes room in the class's pool of constants, so further variables are elements of arrays. */
    private static final int MAX_FIELDS = 256;

    private static final String BATCH_PACKAGE = Vector.class.getPackageName();

    private final StringBuilder members = new StringBuilder();
    private final List<Integer> columns = new ArrayList<>();
    private final List<Object> constants = new ArrayList<>();
    private final Map<Node.Variable, Integer> variables = new HashMap<>();
    private final List<Node> handedOn = new ArrayList<>();
    private boolean canFail;

    private LoopSource() {}

    static LoopSource projecting(Node root, Storage storage) {
        LoopSource source = new LoopSource();
        MethodBody body = source.new MethodBody();
        int result = body.write(Nodes.convert(root, Nodes.carrier(storage)));
        String vector = vectorClass(storage);
        String cast = storage == Storage.BYTES ? "(Text) " : "";
        source.writeHandedOn();
        String append = "if (n%s) out.appendNull(); else out.append(%sv%s);\n".formatted(result, cast, result);
        source.members.append("""
                protected Vector project(int size) {
                %s%s out = new %s(%s);
                for (int row = 0; row < size; row++) {
                %s}
                return out;
                }
                """.formatted(
                        body.prelude,
                        vector,
                        vector,
                        storage == Storage.BYTES ? "size, expectedBytes" : "size",
                        source.guarded(body.statements + append, "out.appendNull();")));
        return source;
    }

    static LoopSource selecting(Node root) {
        LoopSource source = new LoopSource();
        MethodBody body = source.new MethodBody();
        int result = body.write(root);
        source.writeHandedOn();
        String keep = "rows[count] = row;\ncount += v%s & !n%s ? 1 : 0;\n".formatted(result, result);
        source.members.append("""
                protected int select(int size, int[] rows) {
                %sint count = 0;
                for (int row = 0; row < size; row++) {
                %s}
                return count;
                }
                """.formatted(body.prelude, source.guarded(body.statements + keep, "")));
        return source;
    }

    String text() {
        return """
                import %s.*;
                import %s;
                public final class %s extends %s {
                %s}
                """.formatted(BATCH_PACKAGE, Text.class.getName(), CLASS_NAME, RowLoop.class.getName(), members);
    }

    /** The input column that each of {@link RowLoop#columns} stands for. */
    List<Integer> columns() {
        return columns;
    }

    List<Object> constants() {
        return constants;
    }

    /** A row's statements, with {@code instead} in their place for a row that fails or has failed. */
    private String guarded(String statements, String instead) {
        return !canFail ? statements : """
                if (findings.isRemoved(row)) { %2$s continue; }
                try {
                %1$s} catch (%3$s failure) { setAside(row, failure); %2$s }
                """.formatted(statements, instead, RowFailure.class.getName());
    }

    private void writeHandedOn() {
        // Writing a method may hand on more nodes. Working through a list keeps a deep tree off the stack.
        for (int part = 0; part < handedOn.size(); part++) {
            Node node = handedOn.get(part);
            MethodBody body = new MethodBody();
            int result = body.write(node);
            members.append("""
                    final %s part%s(int row) {
                    %s%sif (n%s) flag.raise();
                    return v%s;
                    }
                    """.formatted(type(node), part, body.prelude, body.statements, result, result));
        }
        if (variables.size() > MAX_FIELDS) {
            for (String type : List.of("boolean", "long", "double", "Object")) {
                members.append("%1$s[] %1$sValues = new %1$s[%2$s];\n".formatted(type, variables.size()));
            }
            members.append("boolean[] sharedNulls = new boolean[%s];\n".formatted(variables.size()));
        }
    }

    private String valueOf(Node.Variable variable) {
        int number = requireNonNull(variables.get(variable));
        return number < MAX_FIELDS ? "shared" + number : type(variable) + "Values[" + number + "]";
    }

    private String nullOf(Node.Variable variable) {
        int number = requireNonNull(variables.get(variable));
        return number < MAX_FIELDS ? "sharedNull" + number : "sharedNulls[" + number + "]";
    }

    private static String vectorClass(Storage storage) {
        return switch (storage) {
            case LONG -> "LongVector";
            case DOUBLE -> "DoubleVector";
            case BYTES -> "BytesVector";
            case OBJECT -> "ObjectVector";
        };
    }

    private static String type(Node node) {
        return node.carrier().getSimpleName();
    }

    private static String zero(Node node) {
        if (node.carrier() == Object.class) {
            return "null";
        }
        return node.carrier() == boolean.class ? "false" : "0";
    }

    /** One method: statements for each row, after a prelude that fetches the arrays and constants that they use. */
    private final class MethodBody {
        private final StringBuilder prelude = new StringBuilder();
        private final StringBuilder statements = new StringBuilder();
        private final Set<Integer> fetchedSlots = new HashSet<>();
        private int nodeCount;

        /** Writes a node's statements and returns its number. */
        int write(Node node) {
            int id = nodeCount++;
            if (node instanceof Node.Constant constant) {
                writeConstant(id, constant);
            } else if (node instanceof Node.Read read) {
                writeRead(id, read);
            } else if (node instanceof Node.Variable variable) {
                declare(id, node, valueOf(variable), nullOf(variable));
            } else if (id >= NODES_PER_METHOD) {
                declare(id, node, "part" + handedOn.size() + "(row)", "flag.take()");
                handedOn.add(node);
            } else if (node instanceof Node.Invoke call) {
                writeInvoke(id, call);
            } else if (node instanceof Node.Pack pack) {
                String elements = pack.elements().stream()
                        .map(element -> "n%1$s ? null : v%1$s".formatted(write(element)))
                        .collect(Collectors.joining(", "));
                declare(id, node, "new Object[] {" + elements + "}", "false");
            } else if (node instanceof Node.IsNull test) {
                declare(id, node, "n" + write(test.operand()), "false");
            } else if (node instanceof Node.If choice) {
                writeIf(id, choice);
            } else if (node instanceof Node.Connective connective) {
                writeConnective(id, connective);
            } else {
                return writeLet((Node.Let) node);
            }
            return id;
        }

        private void writeConstant(int id, Node.Constant constant) {
            Object value = constant.value();
            if (value == null) {
                declare(id, constant, zero(constant), "true");
                return;
            }
            String fetch = "constants[" + constants.size() + "]";
            if (constant.carrier().isPrimitive()) {
                fetch = "((%s) %s).%sValue()".formatted(value.getClass().getSimpleName(), fetch, type(constant));
            }
            constants.add(value);
            prelude.append("%s v%s = %s; boolean n%s = false;\n".formatted(type(constant), id, fetch, id));
        }

        private void writeRead(int id, Node.Read read) {
            if (!columns.contains(read.column())) {
                columns.add(read.column());
            }
            int slot = columns.indexOf(read.column());
            boolean isText = read.storage() == Storage.BYTES;
            if (fetchedSlots.add(slot)) {
                String vector = vectorClass(read.storage());
                String arrays = isText
                        ? "byte[] bytes# = in#.bytes(); int[] starts# = in#.starts(); int[] ends# = in#.ends();\n"
                        : type(read) + "[] values# = in#.values();\n";
                String fetch =
                        vector + " in# = (" + vector + ") columns[#]; boolean[] nulls# = in#.nulls();\n" + arrays;
                prelude.append(fetch.replace("#", Integer.toString(slot)));
            }
            String value = isText ? "new Text(bytes#, starts#[row], ends#[row])" : "values#[row]";
            declare(
                    id,
                    read,
                    value.replace("#", Integer.toString(slot)),
                    "nulls" + slot + " != null && nulls" + slot + "[row]");
        }

        private void writeInvoke(int id, Node.Invoke call) {
            canFail |= call.method().getExceptionTypes().length > 0;
            List<String> arguments = new ArrayList<>(call.takesFlag() ? List.of("flag") : List.of());
            List<String> nullTests = new ArrayList<>();
            for (Node argument : call.arguments()) {
                int operand = write(argument);
                Class<?> parameter = call.method().getParameterTypes()[arguments.size()];
                arguments.add("(" + parameter.getCanonicalName() + ") v" + operand);
                nullTests.add("n" + operand);
            }
            declare(id, call, zero(call), nullTests.isEmpty() ? "false" : String.join(" | ", nullTests));
            line("if (!n" + id + ") {");
            line("v%s = %s.%s(%s);"
                    .formatted(
                            id,
                            call.method().getDeclaringClass().getCanonicalName(),
                            call.method().getName(),
                            String.join(", ", arguments)));
            if (call.takesFlag()) {
                line("n" + id + " = flag.take();");
            }
            if (call.carrier() == Object.class) {
                line("n" + id + " |= v" + id + " == null;");
            }
            line("}");
        }

        private void writeIf(int id, Node.If choice) {
            int condition = write(choice.condition());
            declare(id, choice, zero(choice), "false");
            line("if (v" + condition + " & !n" + condition + ") {");
            copy(write(choice.then()), id);
            line("} else {");
            copy(write(choice.otherwise()), id);
            line("}");
        }

        private void writeConnective(int id, Node.Connective connective) {
            String decides = connective.decidedBy() ? "v" : "!v";
            int left = write(connective.left());
            declare(id, connective, Boolean.toString(connective.decidedBy()), "false");
            line("if (n" + left + " || !" + decides + left + ") {");
            int right = write(connective.right());
            line("v" + id + " = v" + right + ";");
            line("n%s = n%s | (n%s & !%s%s);".formatted(id, right, left, decides, right));
            line("}");
        }

        /** A variable is a field, because the body may be handed on to other methods. */
        private int writeLet(Node.Let let) {
            int value = write(let.value());
            int field = variables.size();
            variables.put(let.variable(), field);
            if (field < MAX_FIELDS) {
                members.append("%s shared%s; boolean sharedNull%s;\n".formatted(type(let.variable()), field, field));
            }
            line("%s = v%s; %s = n%s;".formatted(valueOf(let.variable()), value, nullOf(let.variable()), value));
            return write(let.body());
        }

        private void declare(int id, Node node, String value, String isNull) {
            line("%s v%s = %s; boolean n%s = %s;".formatted(type(node), id, value, id, isNull));
        }

        private void copy(int from, int to) {
            line("v%s = v%s; n%s = n%s;".formatted(to, from, to, from));
        }

        private void line(String statement) {
            statements.append(statement).append('\n');
        }
    }
}
