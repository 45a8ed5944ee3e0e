package dev.millrace.engine.cluster;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.Secrets;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.util.SerializedThrowable;

/** Finds what the user needs to know inside Flink's layers of exceptions. */
public final class FlinkFailures {
    private static final int MAX_DEPTH = 50;
    private static final String CAUSED_BY = "Caused by: ";
    private static final String OUR_PACKAGE = "dev.millrace.";
    private static final String NO_HADOOP = "Hadoop is not in the classpath";

    private FlinkFailures() {}

    /** Waits for an answer. A failure reads "{@code failing}: its cause". */
    public static <T> T await(Future<T> answer, Duration timeout, String failing) {
        try {
            return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw explain(failing, e);
        } catch (TimeoutException e) {
            throw new MillraceException(null, failing + ": no answer in " + timeout.toSeconds() + " seconds", null, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MillraceException(null, failing + ": interrupted", null, e);
        }
    }

    /** The outermost {@code MillraceException} or connector's {@code IOException} among the causes, else the root. */
    public static MillraceException explain(String failing, Throwable failure) {
        Throwable cause = SerializedThrowable.get(failure, FlinkFailures.class.getClassLoader());
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            Throwable next = cause.getCause();
            if (isWorded(cause) || next == null) {
                break;
            }
            cause = SerializedThrowable.get(next, FlinkFailures.class.getClassLoader());
        }
        String reason = isWorded(cause) || cause instanceof SerializedThrowable
                ? firstLine(String.valueOf(cause.getMessage()))
                : firstLine(cause.toString());
        String remedy =
                cause instanceof MillraceException known ? known.remedy().orElse(null) : null;
        if (reason.contains(NO_HADOOP)) {
            remedy = "Start the cluster with HADOOP_CLASSPATH set, or keep checkpoints in a shared directory.";
        }
        return new MillraceException(null, failing + ": " + Secrets.maskText(reason), remedy, failure);
    }

    /** The same, for a failure that is known only by its printed stack trace. */
    static String causeIn(String stackTrace) {
        List<String> lines = stackTrace.lines().toList();
        String root = "unknown";
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            if (index == 0 || line.startsWith(CAUSED_BY)) {
                root = index == 0 ? line : line.substring(CAUSED_BY.length());
                boolean thrownByUs =
                        index + 1 < lines.size() && lines.get(index + 1).contains(OUR_PACKAGE);
                Class<?> type = thrownByUs && !root.contains(MillraceException.class.getName())
                        ? IOException.class
                        : MillraceException.class;
                String worded = type.getName() + ": ";
                if (root.contains(worded)) {
                    return Secrets.maskText(root.substring(root.indexOf(worded) + worded.length()));
                }
            }
        }
        return Secrets.maskText(root);
    }

    /** A connector's {@code IOException} names its server, which the socket's error below it does not. */
    private static boolean isWorded(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        return failure instanceof MillraceException
                || (failure.getClass() == IOException.class
                        && frames.length > 0
                        && frames[0].getClassName().startsWith(OUR_PACKAGE));
    }

    private static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }
}
