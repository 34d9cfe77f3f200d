package dev.caravan.agent.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** This class reads HTTP replies into memory. Large ones are read one at a time, and their senders wait meanwhile. */
public final class BoundedReplies {
    @SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
    public record Reply(int status, HttpHeaders headers, byte[] body) {}

    private static final int SMALL_BYTES = 32 << 10;

    /** The heap is the process's, and so is this permit. */
    private static final Semaphore LARGE = new Semaphore(1, true);

    private BoundedReplies() {}

    /** The timeout also covers a body that stalls, as the client's own would not. */
    public static Reply send(HttpClient http, HttpRequest request, int mostBytes, Duration timeout)
            throws ExecutionException, TimeoutException, InterruptedException {
        var exchange = new FutureTask<>(() -> read(http, request, mostBytes));
        Thread.startVirtualThread(exchange);
        try {
            return exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            exchange.cancel(true);
        }
    }

    private static Reply read(HttpClient http, HttpRequest request, int mostBytes)
            throws IOException, InterruptedException {
        HttpResponse<InputStream> response = http.send(request, HttpResponse.BodyHandlers.ofInputStream());
        try (InputStream in = response.body()) {
            byte[] body = in.readNBytes(SMALL_BYTES);
            if (body.length == SMALL_BYTES) {
                LARGE.acquire();
                try {
                    body = new SequenceInputStream(new ByteArrayInputStream(body), in).readNBytes(mostBytes + 1);
                } finally {
                    LARGE.release();
                }
            }
            if (body.length > mostBytes) {
                throw new IOException("its answer passes the limit of " + (mostBytes >> 20) + " MiB");
            }
            return new Reply(response.statusCode(), response.headers(), body);
        }
    }
}
