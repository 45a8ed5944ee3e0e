package dev.millrace.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.core.error.MillraceException;
import dev.millrace.core.value.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Sends requests to a server, and tells the failures that may pass from those that will not. */
record Requests(Server server, Duration timeout) {
    private static final int UNAUTHORIZED = 401;
    private static final int REQUEST_TIMEOUT = 408;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int SERVER_ERROR = 500;

    /** By the authorities that they trust. A client is slow to make, keeps connections open, and cannot be closed. */
    private static final Map<String, HttpClient> CLIENTS = new ConcurrentHashMap<>();

    /** An answer that is not to be asked for again. */
    record Reply(Server server, int status, Json body) {
        static final int FORBIDDEN = 403;
        static final int NOT_FOUND = 404;
        static final int TOO_LARGE = 413;

        /** The body of a success. */
        Json orThrow(String action) {
            if (status / 100 != 2) {
                throw new MillraceException(
                        server + " refused to " + action + ": " + problem(),
                        status == FORBIDDEN
                                ? "Check the privileges of " + Server.USER + ", and any block on the index."
                                : "Check the table's definition, and that millrace.es.url named Elasticsearch 7 or "
                                        + "later, or OpenSearch.");
            }
            return body;
        }

        String problem() {
            return "HTTP " + status + body.error().map(error -> ", " + error).orElse("");
        }
    }

    Reply send(String method, String path) throws IOException {
        return send(method, path, Text.of(""));
    }

    Reply send(String method, String path, Text body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.url() + path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body.bytes(), body.start(), body.length()))
                .header("Content-Type", path.contains("/_bulk") ? "application/x-ndjson" : "application/json");
        if (!server.authorization().isEmpty()) {
            request.header("Authorization", server.authorization());
        }
        HttpResponse<byte[]> response = exchange(request.build());
        Reply reply = new Reply(server, response.statusCode(), new Json(Text.of(response.body())));
        if (reply.status() == UNAUTHORIZED) {
            throw new MillraceException(
                    server + (server.authorization().isEmpty() ? " asks for a user" : " refused the user or password"),
                    "Set " + Server.USER + " and " + Server.PASSWORD + ".");
        } else if (reply.status() >= SERVER_ERROR
                || reply.status() == TOO_MANY_REQUESTS
                || reply.status() == REQUEST_TIMEOUT) {
            throw new IOException(reply.problem());
        }
        return reply;
    }

    /** The client's own timeout ends with the headers, and would wait for ever on a body that stalls. */
    private HttpResponse<byte[]> exchange(HttpRequest request) throws IOException {
        CompletableFuture<HttpResponse<byte[]>> response = CLIENTS.computeIfAbsent(
                        server.authorities(), Requests::client)
                .sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        try {
            return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("no answer within " + timeout.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (ExecutionException e) {
            throw translate(requireNonNull(e.getCause()));
        } finally {
            response.cancel(true);
        }
    }

    private IOException translate(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                throw Server.badAuthorities(
                        "the certificate of " + server + " is not trusted: " + cause.getMessage(), failure);
            }
        }
        String cause = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return new IOException(failure instanceof ConnectException ? "cannot connect" : cause, failure);
    }

    private static HttpClient client(String authorities) {
        HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        if (authorities.isEmpty()) {
            return client.build();
        }
        try {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(authorities.getBytes(UTF_8)))) {
                trusted.setCertificateEntry("authority" + trusted.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return client.sslContext(context).build();
        } catch (GeneralSecurityException | IOException e) {
            throw Server.badAuthorities("cannot read its certificates: " + e.getMessage(), e);
        }
    }
}
