package dev.millrace.expression.compile;

import dev.millrace.core.type.DataType;
import dev.millrace.core.type.Storage;
import dev.millrace.expression.function.NullFlag;
import dev.millrace.expression.library.CollectionFunctions;
import dev.millrace.expression.library.Comparisons;
import dev.millrace.expression.library.NumberCasts;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds nodes, and moves values between carriers. */
final class Nodes {
    private static final int MAX_PACK = 32;

    /** Reflection copies every method at each call, and a long VALUES asks once for each cell. */
    private static final ClassValue<List<Method>> METHODS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> owner) {
            return List.of(owner.getDeclaredMethods());
        }
    };

    private Nodes() {}

    static Class<?> carrier(Storage storage) {
        return switch (storage) {
            case LONG -> long.class;
            case DOUBLE -> double.class;
            case BYTES, OBJECT -> Object.class;
        };
    }

    static Class<?> carrier(DataType type) {
        return type == DataType.BOOLEAN ? boolean.class : carrier(type.storage());
    }

    static Node constant(long value) {
        return new Node.Constant(value, long.class);
    }

    static Node truth(boolean value) {
        return new Node.Constant(value, boolean.class);
    }

    static Node object(@Nullable Object value) {
        return new Node.Constant(value, Object.class);
    }

    static Node nullOf(Class<?> carrier) {
        return new Node.Constant(null, carrier);
    }

    /** A call to the method of that name whose parameters have the arguments' carriers. There must be just one. */
    static Node invoke(Class<?> owner, String name, Node... arguments) {
        List<Class<?>> carriers =
                Arrays.stream(arguments).<Class<?>>map(Node::carrier).toList();
        List<Method> matches = METHODS.get(owner).stream()
                .filter(method -> method.getName().equals(name)
                        && parameterCarriers(method).equals(carriers))
                .toList();
        if (matches.size() != 1) {
            throw new IllegalArgumentException(matches.size() + " methods match " + name + carriers + " in " + owner);
        }
        return new Node.Invoke(matches.get(0), List.of(arguments));
    }

    /** The same value in another carrier. An object is the box that the value's storage names. */
    static Node convert(Node node, Class<?> carrier) {
        Class<?> from = node.carrier();
        if (from == carrier) {
            return node;
        } else if (from == boolean.class) {
            return convert(invoke(NumberCasts.class, "fromBoolean", node), carrier);
        } else if (carrier == boolean.class) {
            return invoke(NumberCasts.class, "isNonZero", convert(node, long.class));
        } else if (from == Object.class) {
            return invoke(RowLoop.class, carrier == long.class ? "unboxLong" : "unboxDouble", node);
        }
        return invoke(RowLoop.class, "box", node);
    }

    static Node not(Node operand) {
        return invoke(Comparisons.class, "not", operand);
    }

    static Node and(Node left, Node right) {
        return new Node.Connective(false, left, right);
    }

    static Node or(Node left, Node right) {
        return new Node.Connective(true, left, right);
    }

    static Node choose(Node condition, Node then, Node otherwise) {
        return new Node.If(condition, then, otherwise, then.carrier());
    }

    /** A body that may use a value many times, though it is evaluated once. */
    static Node let(Node value, UnaryOperator<Node> body) {
        if (value instanceof Node.Read || value instanceof Node.Constant || value instanceof Node.Variable) {
            return body.apply(value);
        }
        Node.Variable variable = new Node.Variable(value.carrier());
        Node built = body.apply(variable);
        return new Node.Let(variable, value, built, built.carrier());
    }

    static Node coalesce(Node first, Node second) {
        return let(first, value -> choose(new Node.IsNull(value), second, value));
    }

    /** Joins operands with an associative operator into a balanced tree, so that many of them make no deep one. */
    static Node balance(List<Node> operands, BinaryOperator<Node> operator) {
        int half = operands.size() / 2;
        return half == 0
                ? operands.get(0)
                : operator.apply(
                        balance(operands.subList(0, half), operator),
                        balance(operands.subList(half, operands.size()), operator));
    }

    static Node pack(List<Node> elements) {
        List<Node> packs = new ArrayList<>();
        for (int start = 0; start < elements.size(); start += MAX_PACK) {
            packs.add(new Node.Pack(elements.subList(start, Math.min(start + MAX_PACK, elements.size())).stream()
                    .map(element -> convert(element, Object.class))
                    .toList()));
        }
        return balance(packs, (first, second) -> invoke(CollectionFunctions.class, "join", first, second));
    }

    private static List<Class<?>> parameterCarriers(Method method) {
        return Arrays.stream(method.getParameterTypes())
                .filter(type -> type != NullFlag.class)
                .<Class<?>>map(type -> type.isPrimitive() ? type : Object.class)
                .toList();
    }
}
