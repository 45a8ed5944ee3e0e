package dev.millrace.flinksql.plan;

import java.lang.reflect.Field;

/** Reads what a node of Flink's plan knows but has no accessor for. */
final class Internals {
    private Internals() {}

    static <T> T field(Object node, String name, Class<T> type) {
        try {
            Field field = node.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return type.cast(field.get(node));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this release of Flink has no " + name + " in " + node.getClass(), e);
        }
    }
}
