package dev.millrace.hive;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Which methods of a {@code GenericUDTF} call which, as read from its class and superclasses. It tells a function that
 * keeps rows back, and so must be closed while they can still be passed on, from the usual one, which may be dear to open
 * again. Methods of one name are one node, and so is a whole inner class. A lambda is called where it is made.
 */
final class CallGraph {
    private static final String FORWARD = "forward";

    private final Map<String, Set<String>> callees = new HashMap<>();
    private final Set<String> classesRead = new HashSet<>();
    private final ClassLoader loader;
    private boolean complete = true;

    private CallGraph(ClassLoader loader) {
        this.loader = loader;
    }

    static CallGraph of(Class<?> function) {
        CallGraph graph = new CallGraph(function.getClassLoader());
        for (Class<?> type = function; type != GenericUDTF.class; type = type.getSuperclass()) {
            graph.read(Type.getInternalName(type), false);
        }
        return graph;
    }

    /** Whether {@code close} leads to {@code forward}, or any other code does that {@code process} does not lead to. */
    boolean forwardsOutsideProcess() {
        Set<String> starts = new HashSet<>(callees.keySet());
        starts.removeAll(reachedFrom(Set.of("process")));
        starts.add("close");
        return !complete || reachedFrom(starts).contains(FORWARD);
    }

    private Set<String> reachedFrom(Set<String> starts) {
        Set<String> reached = new HashSet<>(starts);
        Deque<String> waiting = new ArrayDeque<>(starts);
        while (!waiting.isEmpty()) {
            callees.getOrDefault(waiting.pop(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(waiting::push);
        }
        return reached;
    }

    private void read(String className, boolean inner) {
        if (!classesRead.add(className)) {
            return;
        }
        try (InputStream bytes = loader.getResourceAsStream(className + ".class")) {
            new ClassReader(bytes).accept(new Methods(className, inner), ClassReader.SKIP_DEBUG);
        } catch (IOException | IllegalArgumentException unreadable) {
            complete = false;
        }
    }

    private final class Methods extends ClassVisitor {
        private final String className;
        private final boolean inner;

        Methods(String className, boolean inner) {
            super(Opcodes.ASM9);
            this.className = className;
            this.inner = inner;
        }

        @Override
        public void visitInnerClass(String name, @Nullable String outer, @Nullable String simpleName, int access) {
            if (name.startsWith(className + "$")) {
                read(name, true);
            }
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, @Nullable String signature, String @Nullable [] throwing) {
            Set<String> called = callees.computeIfAbsent(inner ? className : name, unused -> new HashSet<>());
            return new MethodVisitor(Opcodes.ASM9) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String method, String type, boolean onInterface) {
                    // The JDK's methods share names with the function's, such as close.
                    if (!owner.startsWith("java/")) {
                        called.add(method);
                        called.add(owner);
                    }
                }

                @Override
                public void visitInvokeDynamicInsn(String method, String type, Handle factory, Object... constants) {
                    for (Object constant : constants) {
                        if (constant instanceof Handle body) {
                            called.add(body.getName());
                        }
                    }
                }
            };
        }
    }
}
