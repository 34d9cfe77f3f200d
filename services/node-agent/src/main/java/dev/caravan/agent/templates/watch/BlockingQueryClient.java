package dev.caravan.agent.templates.watch;

import dev.caravan.agent.http.BoundedReplies;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.query.QueryAnswer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A blocking query client reads from Consul or job-api, which speak the same blocking queries. */
final class BlockingQueryClient {
    /**
     * @param index zero where the endpoint cannot block
     * @param sinceLeader how long the server that answered has not heard from its leader
     */
    record Reply(QueryAnswer answer, long index, Duration sinceLeader) {
        Position position() {
            return new Position(index, answer.equals(QueryAnswer.ABSENT));
        }
    }

    /** A position is a reply without its content. */
    record Position(long index, boolean absent) {}

    /** The timeout also covers the sixteenth that a server adds to a wait at random. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final String name;
    private final String headerPrefix;
    private final URI url;
    private final HttpClient http;

    BlockingQueryClient(String name, String headerPrefix, URI url, HttpClient http) {
        this.name = name;
        this.headerPrefix = headerPrefix;
        this.url = url;
        this.http = http;
    }

    /**
     * @param token empty for none
     * @throws IOException with a message that is fit for a task event
     */
    Reply read(String target, String token) throws IOException, InterruptedException {
        return toReply(send(target, token, TIMEOUT));
    }

    /** Returns when the index has passed {@code index}, or after the wait. */
    Reply await(String target, String token, long index, Duration wait) throws IOException, InterruptedException {
        String blocking = target + "index=" + index + "&wait=" + wait.toSeconds() + "s";
        return toReply(send(blocking, token, wait.plus(TIMEOUT)));
    }

    /** Returns empty if the server refuses. The content is dropped as it comes, so it may have any size. */
    Optional<Position> readIndex(String target, String token) throws IOException, InterruptedException {
        var exchange = http.sendAsync(request(target, token).build(), HttpResponse.BodyHandlers.discarding());
        HttpResponse<Void> response;
        try {
            response = exchange.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException(name + " does not answer", e);
        } finally {
            exchange.cancel(true);
        }
        long index = index(response.headers());
        return index > 0 && (response.statusCode() == 200 || response.statusCode() == 404)
                ? Optional.of(new Position(index, response.statusCode() == 404))
                : Optional.empty();
    }

    private BoundedReplies.Reply send(String target, String token, Duration timeout)
            throws IOException, InterruptedException {
        try {
            return BoundedReplies.send(http, request(target, token).build(), TemplateLimits.BYTES, timeout);
        } catch (TimeoutException e) {
            throw new IOException(name + " does not answer", e);
        } catch (ExecutionException e) {
            String why = e.getCause() == null ? null : e.getCause().getMessage();
            throw new IOException(name + " cannot be reached" + (why == null ? "" : " (" + firstLine(why) + ")"), e);
        }
    }

    private HttpRequest.Builder request(String target, String token) {
        var request = HttpRequest.newBuilder(url.resolve(target));
        return token.isEmpty() ? request : request.header(headerPrefix + "Token", token);
    }

    private long index(HttpHeaders headers) {
        OptionalLong given = headers.firstValueAsLong(headerPrefix + "Index");
        return given.isPresent() ? Math.max(1, given.getAsLong()) : 0;
    }

    private Reply toReply(BoundedReplies.Reply response) throws IOException {
        long index = index(response.headers());
        byte[] body = response.body();
        String start = new String(body, 0, Math.min(body.length, 200), StandardCharsets.UTF_8).strip();
        // Without an index, a 404 comes from a proxy or from an endpoint that this version lacks.
        boolean absent = response.status() == 404 && index > 0;
        if (response.status() != 200 && !absent) {
            throw new IOException(name + " answered " + response.status() + " (" + firstLine(start) + ")");
        }
        boolean filtered = response.headers()
                .firstValue(headerPrefix + "Results-Filtered-By-ACLs")
                .isPresent();
        if (filtered && (absent || start.equals("[]") || start.equals("{}") || start.equals("null"))) {
            throw new IOException(name + " hides every result from this token");
        }
        long sinceLeader = response.headers()
                .firstValueAsLong(headerPrefix + "LastContact")
                .orElse(0);
        return new Reply(absent ? QueryAnswer.ABSENT : QueryAnswer.of(body), index, Duration.ofMillis(sinceLeader));
    }

    private static String firstLine(String text) {
        return text.lines().findFirst().orElse("no reason given");
    }
}
