package dev.millrace.benchmarks.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.core.error.MillraceException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** Calls the console's API over connections of its own, as one browser does. A refusal or a failed script throws. */
public final class ConsoleClient {
    /** The most that the API gives of one result. */
    public static final int MAX_ROWS = 10_000;

    private static final int WAIT_MILLIS = 25_000;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI api;

    public ConsoleClient(URI console) {
        api = console.resolve("api/");
    }

    /** Returns once the script has ended, or shows a live result. */
    public JsonNode query(String sql, int limit) throws IOException, InterruptedException {
        JsonNode query = post("queries", Map.of("sql", sql, "limit", limit, "waitMillis", WAIT_MILLIS));
        while (query.path("state").asText().equals("running") && !isLive(query)) {
            query = JSON.readTree(get("queries/" + query.path("id").asText() + "?after=" + query.path("version")));
        }
        if (query.hasNonNull("error")) {
            throw new MillraceException(
                    "a script failed: " + query.path("error").path("message").asText());
        }
        return query;
    }

    public JsonNode post(String path, Map<String, ?> body) throws IOException, InterruptedException {
        return JSON.readTree(send(HttpRequest.newBuilder(api.resolve(path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))));
    }

    public void delete(String path) throws IOException, InterruptedException {
        send(HttpRequest.newBuilder(api.resolve(path)).DELETE());
    }

    public JsonNode jobs() throws IOException, InterruptedException {
        return JSON.readTree(get("jobs")).path("jobs");
    }

    public byte[] get(String path) throws IOException, InterruptedException {
        return send(HttpRequest.newBuilder(api.resolve(path)));
    }

    private static boolean isLive(JsonNode query) {
        return query.path("results").path(0).path("endless").asBoolean();
    }

    private byte[] send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<byte[]> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
            throw new MillraceException("the console refused " + answer.uri() + ": " + JSON.readTree(answer.body()));
        }
        return answer.body();
    }
}
