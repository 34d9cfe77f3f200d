package dev.caravan.agent.templates.watch;

import dev.caravan.agent.http.BoundedReplies;
import dev.caravan.template.diagnostic.TemplateLimits;
import dev.caravan.template.query.QueryAnswer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A blocking query client reads from Consul or job-api, which speak the same blocking queries. */
final class BlockingQueryClient {
    /** A credential says whose request it is. Watches are shared only between equal ones. */
    interface Credential {
        /** The token is empty if there is none. */
        String token() throws IOException, InterruptedException;
    }

    /** @param index zero where the endpoint cannot block */
    record Reply(QueryAnswer answer, long index) {}

    private static final Duration BLOCK = Duration.ofSeconds(60);
    /** The timeout also covers the sixteenth that a server adds to a wait at random. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final int QUICK_CONNECTIONS = 8;

    private final String name;
    private final String headerPrefix;
    private final URI url;
    private final HttpClient http;
    private final Semaphore blockingPermits;
    private final Semaphore quick = new Semaphore(QUICK_CONNECTIONS, true);

    /** @param mostBlocking how many queries may block at once */
    BlockingQueryClient(String name, String headerPrefix, URI url, HttpClient http, int mostBlocking) {
        this.name = name;
        this.headerPrefix = headerPrefix;
        this.url = url;
        this.http = http;
        blockingPermits = new Semaphore(mostBlocking);
    }

    /** A query needs one of these permits to block. */
    Semaphore blockingPermits() {
        return blockingPermits;
    }

    /** @throws IOException with a message that is fit for a task event */
    Reply read(String target, Credential credential) throws IOException, InterruptedException {
        String token = credential.token();
        if (!quick.tryAcquire(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new IOException(name + " does not answer");
        }
        try {
            return send(target, token, TIMEOUT);
        } finally {
            quick.release();
        }
    }

    /** Returns when the index has passed {@code index}, or after a minute. */
    Reply await(String target, Credential credential, long index) throws IOException, InterruptedException {
        String blocking = target + "index=" + index + "&wait=" + BLOCK.toSeconds() + "s";
        return send(blocking, credential.token(), BLOCK.plus(TIMEOUT));
    }

    private Reply send(String target, String token, Duration timeout) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(url.resolve(target));
        if (!token.isEmpty()) {
            request.header(headerPrefix + "Token", token);
        }
        try {
            return toReply(BoundedReplies.send(http, request.build(), TemplateLimits.BYTES, timeout));
        } catch (TimeoutException e) {
            throw new IOException(name + " does not answer", e);
        } catch (ExecutionException e) {
            String why = e.getCause() == null ? null : e.getCause().getMessage();
            throw new IOException(name + " cannot be reached" + (why == null ? "" : " (" + firstLine(why) + ")"), e);
        }
    }

    private Reply toReply(BoundedReplies.Reply response) throws IOException {
        OptionalLong given = response.headers().firstValueAsLong(headerPrefix + "Index");
        long index = given.isPresent() ? Math.max(1, given.getAsLong()) : 0;
        byte[] body = response.body();
        String start = new String(body, 0, Math.min(body.length, 200), StandardCharsets.UTF_8).strip();
        // Without an index, a 404 comes from a proxy or from an endpoint that this version lacks.
        boolean absent = response.status() == 404 && given.isPresent();
        if (response.status() != 200 && !absent) {
            throw new IOException(name + " answered " + response.status() + " (" + firstLine(start) + ")");
        }
        boolean filtered = response.headers()
                .firstValue(headerPrefix + "Results-Filtered-By-ACLs")
                .isPresent();
        if (filtered && (absent || start.equals("[]") || start.equals("{}") || start.equals("null"))) {
            throw new IOException(name + " hides every result from this token");
        }
        return new Reply(absent ? QueryAnswer.ABSENT : QueryAnswer.of(body), index);
    }

    private static String firstLine(String text) {
        return text.lines().findFirst().orElse("no reason given");
    }
}
