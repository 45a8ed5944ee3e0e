package dev.millrace.console.http;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.error.SqlState;
import dev.millrace.engine.client.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Gives each request to its endpoint or to the pages' files, and turns any failure into an answer. */
public final class Router extends Handler.Abstract {
    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private final HostCheck hosts;
    private final Map<String, Function<Call, Object>> endpoints = new HashMap<>();

    public Router(HostCheck hosts) {
        this.hosts = hosts;
    }

    /**
     * Called before the server starts.
     *
     * @param route a method and a path, in which <code>{id}</code> stands for a UUID
     * @param endpoint gives a {@link Reply}, or a value to send as JSON
     */
    public void add(String route, Function<Call, Object> endpoint) {
        endpoints.put(route, endpoint);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Reply reply;
        try {
            hosts.require(request);
            reply = answer(request);
        } catch (Refusal refusal) {
            reply = refusal.reply();
        } catch (RuntimeException e) {
            Failure failure = Failure.of(e);
            int status =
                    e instanceof MillraceException ? statusOf(failure.state()) : HttpStatus.INTERNAL_SERVER_ERROR_500;
            reply = Reply.error(status, ErrorView.of(failure));
        }
        // If some of the body is still to come, the connection cannot be used again, and the client must be told.
        if (!request.consumeAvailable()) {
            response.getHeaders().put(HttpHeader.CONNECTION, "close");
        }
        reply.send(response, callback);
        return true;
    }

    /** Answers what Jetty itself refuses. */
    static boolean refuseMalformed(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        new Refusal(status, HttpStatus.getMessage(status), null).reply().send(response, callback);
        return true;
    }

    private Reply answer(Request request) {
        String path = Objects.requireNonNullElse(request.getHttpURI().getCanonicalPath(), "");
        String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
        Matcher id = ID.matcher(path);
        Call call = new Call(request, id.find() ? UUID.fromString(id.group()) : null);
        Function<Call, Object> endpoint = endpoints.get(method + " " + id.replaceFirst("{id}"));
        if (endpoint == null) {
            return Assets.find(path)
                    .filter(found -> method.equals("GET"))
                    .orElseThrow(() -> Refusal.missing(method + " " + path));
        }
        Object answer = endpoint.apply(call);
        return answer instanceof Reply reply ? reply : Reply.ok(answer);
    }

    private static int statusOf(SqlState state) {
        return switch (state) {
            case LOGIN_REFUSED -> HttpStatus.UNAUTHORIZED_401;
            case NOT_PERMITTED -> HttpStatus.FORBIDDEN_403;
            case OVER_LIMIT -> HttpStatus.TOO_MANY_REQUESTS_429;
            case CONNECTION_CLOSED, TIMED_OUT -> HttpStatus.SERVICE_UNAVAILABLE_503;
            default -> HttpStatus.UNPROCESSABLE_ENTITY_422;
        };
    }
}
