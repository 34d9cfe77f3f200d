package dev.caravan.agent.artifacts;

import dev.caravan.agent.http.HttpClients;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.ZipException;

/**
 * An HTTP fetcher downloads for one artifact. Its headers go to the source's own server only, wherever that redirects.
 */
final class HttpFetcher implements AutoCloseable {
    private static final int MOST_REDIRECTS = 10;
    private static final int CHUNK = 64 * 1024;

    private final HttpClient http;
    private final URI origin;
    private final Map<String, String> headers;

    HttpFetcher(URI origin, Map<String, String> headers, boolean insecure) throws IOException {
        this.origin = origin;
        this.headers = headers;
        var builder = HttpClients.builder(Duration.ofSeconds(30));
        http = (insecure ? builder.sslContext(HttpClients.trustingAll()) : builder).build();
    }

    /** @param gzipped whether the file itself is meant to be in gzip's format */
    void fetch(URI url, Path file, long mostBytes, boolean gzipped) throws IOException, InterruptedException {
        URI next = url;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpResponse<InputStream> reply = send(next);
            try (InputStream body = reply.body()) {
                Optional<String> location = reply.headers().firstValue("Location");
                if (reply.statusCode() / 100 != 3 || location.isEmpty()) {
                    require(reply, mostBytes);
                    save(body, file, mostBytes);
                    decode(ContentCodings.of(reply.headers()), file, mostBytes, gzipped);
                    return;
                }
                next = redirected(next, location.get());
            }
        }
        throw ArtifactFailure.retryable("the server redirected more than " + MOST_REDIRECTS + " times");
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private HttpResponse<InputStream> send(URI url) throws IOException, InterruptedException {
        HttpRequest.Builder request;
        try {
            request = HttpRequest.newBuilder(url);
        } catch (IllegalArgumentException e) {
            throw ArtifactFailure.permanent("\"" + url.getRawAuthority() + "\" is not a host that HTTP can reach");
        }
        boolean own = url.getRawAuthority().equalsIgnoreCase(origin.getRawAuthority());
        for (var header : (own ? headers : Map.<String, String>of()).entrySet()) {
            try {
                request.header(header.getKey(), header.getValue());
            } catch (IllegalArgumentException e) {
                throw ArtifactFailure.permanent("the header \"" + header.getKey() + "\" cannot be sent");
            }
        }
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (ConnectException e) {
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            String why = root instanceof UnresolvedAddressException ? "its name is unknown" : "it takes no connection";
            throw new IOException("cannot reach " + url.getHost() + ": " + Objects.toString(e.getMessage(), why), e);
        }
    }

    private static URI redirected(URI from, String location) throws ArtifactFailure {
        try {
            URI to = LenientUrls.resolve(from, location);
            if (!String.valueOf(to.getScheme())
                    .matches(from.getScheme().equalsIgnoreCase("https") ? "(?i)https" : "(?i)https?")) {
                throw ArtifactFailure.retryable(
                        "the server redirected from " + from.getScheme() + " to " + to.getScheme());
            }
            return to;
        } catch (URISyntaxException e) {
            throw ArtifactFailure.retryable("the server redirected to something that is not a URL");
        }
    }

    private static void require(HttpResponse<?> reply, long mostBytes) throws IOException {
        int status = reply.statusCode();
        if (status >= 500 || status == 408 || status == 429) {
            throw new IOException("the server answered " + status);
        }
        // A proxy or a cache may answer 203 for 200.
        if (status != 200 && status != 203) {
            throw ArtifactFailure.retryable("the server answered " + status);
        }
        if (reply.headers().firstValueAsLong("Content-Length").orElse(0) > mostBytes) {
            throw tooLarge(mostBytes);
        }
    }

    private static void decode(ContentCodings codings, Path file, long mostBytes, boolean gzipped) throws IOException {
        Path plain = file.resolveSibling(file.getFileName() + ".decoded");
        try {
            if (codings.names().isEmpty() || (gzipped && codings.describes(file))) {
                return;
            }
            try (InputStream decoded = codings.open(file)) {
                save(decoded, plain, mostBytes);
            }
        } catch (ZipException | EOFException e) {
            throw ArtifactFailure.retryable(
                    "it is not encoded as the server's Content-Encoding says: " + e.getMessage());
        }
        Files.move(plain, file, StandardCopyOption.REPLACE_EXISTING);
    }

    private static void save(InputStream body, Path file, long mostBytes) throws IOException {
        byte[] buffer = new byte[CHUNK];
        long total = 0;
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException();
                }
                total += count;
                if (total > mostBytes) {
                    throw tooLarge(mostBytes);
                }
                out.write(buffer, 0, count);
            }
        }
    }

    static ArtifactFailure tooLarge(long mostBytes) {
        return ArtifactFailure.permanent("it is larger than the limit of " + mostBytes + " bytes");
    }
}
