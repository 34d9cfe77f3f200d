package dev.caravan.events.internal;

import dev.caravan.events.assignment.AssignmentsSnapshot;
import dev.caravan.events.assignment.Revisions;
import dev.caravan.events.cluster.ClusterSnapshot;
import dev.caravan.events.feed.AssignmentFeed;
import dev.caravan.events.trust.HeldReceipts;
import dev.caravan.events.trust.Receipts;
import dev.caravan.events.trust.Seals;
import dev.caravan.model.format.Declarations;
import dev.caravan.model.format.FormatLevel;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.tls.ServiceTls;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** This client calls job-api's internal routes. Calls block, so make them on a virtual or worker thread. */
public final class JobApiClient implements AssignmentFeed.Source, AutoCloseable {
    /** job-api understood the request and said no, so repeating it will not help. */
    public static final class Refused extends IOException {
        private static final long serialVersionUID = 1;
        private final int status;

        Refused(int status, String message) {
            super(message);
            this.status = status;
        }

        public int status() {
            return status;
        }
    }

    private static final Duration QUICK = Duration.ofSeconds(10);
    private static final Duration SNAPSHOT = Duration.ofSeconds(60);

    private static final int NOT_JOINED = 401;
    private static final int FORBIDDEN = 403;
    private static final int REVOKED = 410;

    private final HttpClient http;
    private final URI base;
    private final String configuredToken;
    private final HeldReceipts receipts = new HeldReceipts();
    private volatile String token;
    private volatile int formatLevel = FormatLevel.FIRST;
    private volatile boolean awaitsRegistration;
    private volatile boolean revoked;
    private volatile boolean namesGuarded;

    public JobApiClient(URI base, String token) {
        this(base, token, ServiceTls.NONE);
    }

    /** @param token the cluster's, the one to join with or a node's; empty if job-api has none */
    public JobApiClient(URI base, String token, ServiceTls tls) {
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(2))
                .sslContext(tls.context())
                .build();
        this.base = base;
        this.configuredToken = token;
        this.token = token;
    }

    /**
     * Makes the client of an agent. Its join token may have expired long ago, so until it has registered, and so has its
     * node's token, no denial of another request is final.
     */
    public static JobApiClient ofAgent(URI base, String token, ServiceTls tls) {
        var client = new JobApiClient(base, token, tls);
        client.awaitsRegistration = true;
        return client;
    }

    /** For this service's Kafka records. An agent's are its node's once it has registered, so do not keep them. */
    @Override
    public Seals seals() {
        return Seals.of(token);
    }

    /** The cluster's format level, as job-api last gave it. */
    public int formatLevel() {
        return formatLevel;
    }

    @Override
    public boolean isTooOld() {
        return formatLevel > FormatLevel.HIGHEST;
    }

    @Override
    public boolean isRevoked() {
        return revoked;
    }

    /** Whether job-api, when it last gave assignments or revisions, wanted to be asked about names in Consul. */
    public boolean areNamesGuarded() {
        return namesGuarded;
    }

    public NameRequest.Answer names(NameRequest wanted) throws IOException, InterruptedException {
        return put(NameRequest.PATH, wanted, NameRequest.Answer.class);
    }

    /** Every call shows these, so that job-api notices a restored database before it answers from that. */
    public HeldReceipts receipts() {
        return receipts;
    }

    @Override
    public void delivered(String receipt) {
        receipts.add(receipt);
    }

    public ClusterSnapshot cluster() throws IOException, InterruptedException {
        return snapshot(InternalPaths.CLUSTER, ClusterSnapshot.class);
    }

    public LeaseRequest.Answer lease(LeaseRequest bid) throws IOException, InterruptedException {
        return put(InternalPaths.LEASE, bid, LeaseRequest.Answer.class);
    }

    /** From then on this client speaks as that node. */
    public NodeRegistration.Accepted register(NodeRegistration node) throws IOException, InterruptedException {
        var request =
                request(InternalPaths.NODES, QUICK, configuredToken).PUT(BodyPublishers.ofByteArray(Json.bytes(node)));
        var accepted = read(send(request), NodeRegistration.Accepted.class);
        token = accepted.token();
        awaitsRegistration = false;
        revoked = false;
        return accepted;
    }

    @Override
    public AssignmentsSnapshot assignments(Set<NodeId> nodes) throws IOException, InterruptedException {
        return snapshot(InternalPaths.ASSIGNMENTS + query(nodes), AssignmentsSnapshot.class);
    }

    @Override
    public Revisions revisions(Set<NodeId> nodes) throws IOException, InterruptedException {
        return snapshot(InternalPaths.REVISIONS + query(nodes), Revisions.class);
    }

    /** Specifications never change, so callers may keep them. */
    public Job spec(SpecHash hash) throws IOException, InterruptedException {
        return read(send(request(InternalPaths.SPECS + "/" + escaped(hash.value()), QUICK)), Job.class);
    }

    /** For a reader that must know a specification's size before it holds it. The caller closes the stream. */
    public InputStream specJson(SpecHash hash) throws IOException, InterruptedException {
        return open(request(InternalPaths.SPECS + "/" + escaped(hash.value()), QUICK))
                .body();
    }

    public IdentityRequest.Signed identity(IdentityRequest wanted) throws IOException, InterruptedException {
        return put(IdentityRequest.PATH, wanted, IdentityRequest.Signed.class);
    }

    /** @param path below {@link InternalPaths#ROOT} */
    public <T> T put(String path, Object body, Class<T> answer) throws IOException, InterruptedException {
        Declarations.requireNamed(body.getClass());
        Declarations.requireNamed(answer);
        return read(send(request(path, QUICK).PUT(BodyPublishers.ofByteArray(Json.bytes(body)))), answer);
    }

    /** For a long answer, which the caller closes. */
    public InputStream stream(String path, Map<String, String> headers) throws IOException, InterruptedException {
        var request = request(path, SNAPSHOT);
        headers.forEach(request::header);
        return open(request).body();
    }

    /** Reads from the public API as one of this node's tasks. */
    public <T> T getAsTask(String path, String identity, Class<T> answer) throws IOException, InterruptedException {
        return read(
                send(HttpRequest.newBuilder(base.resolve(path)).timeout(QUICK).header("X-Nomad-Token", identity)),
                answer);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    /** Parsed as it arrives. */
    private <T> T snapshot(String path, Class<T> type) throws IOException, InterruptedException {
        Declarations.requireNamed(type);
        HttpResponse<InputStream> reply = open(request(path, SNAPSHOT));
        namesGuarded = reply.headers().firstValue(NameRequest.GUARDED_HEADER).isPresent();
        // A request's timeout ends with the headers, and a machine that dies after them would be waited for for ever.
        var read = new CompletableFuture<Boolean>().completeOnTimeout(false, SNAPSHOT.toSeconds(), TimeUnit.SECONDS);
        var _ = read.thenRun(() -> abandon(reply.body()));
        try {
            return Json.MAPPER.readValue(reply.body(), type);
        } finally {
            read.complete(true);
        }
    }

    private static void abandon(InputStream body) {
        try {
            body.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private HttpResponse<InputStream> open(HttpRequest.Builder request) throws IOException, InterruptedException {
        boolean early = awaitsRegistration;
        var reply = exchange(request, BodyHandlers.ofInputStream());
        if (reply.statusCode() < 400) {
            return reply;
        }
        try (InputStream body = reply.body()) {
            throw failure(reply.statusCode(), body.readAllBytes(), early);
        }
    }

    private HttpRequest.Builder request(String path, Duration timeout) {
        return request(path, timeout, token);
    }

    private HttpRequest.Builder request(String path, Duration timeout, String shown) {
        var request =
                HttpRequest.newBuilder(base.resolve(InternalPaths.ROOT + path)).timeout(timeout);
        return shown.isEmpty() ? request : request.header("Authorization", "Bearer " + shown);
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        boolean early = awaitsRegistration;
        var reply = exchange(request, BodyHandlers.ofByteArray());
        if (reply.statusCode() >= 400) {
            throw failure(
                    reply.statusCode(),
                    reply.body(),
                    early && !reply.uri().getPath().endsWith(InternalPaths.ROOT + InternalPaths.NODES));
        }
        return reply;
    }

    private <B> HttpResponse<B> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<B> body)
            throws IOException, InterruptedException {
        String shown = receipts.text();
        if (!shown.isEmpty()) {
            request.header(Receipts.HEADER, shown);
        }
        var reply = http.send(
                request.header(FormatLevel.HEADER, String.valueOf(FormatLevel.HIGHEST))
                        .build(),
                body);
        reply.headers().firstValueAsLong(FormatLevel.HEADER).ifPresent(level -> formatLevel = (int) level);
        if (reply.statusCode() == REVOKED) {
            revoked = true;
        }
        reply.headers().firstValue(Receipts.HEADER).ifPresent(receipts::add);
        return reply;
    }

    /** @param early the request had to do without the node's token */
    private static IOException failure(int status, byte[] body, boolean early) {
        String message = "job-api answered " + status + ": " + new String(body, StandardCharsets.UTF_8);
        return status < 500 && status != 429 && status != NOT_JOINED && !(early && status == FORBIDDEN)
                ? new Refused(status, message)
                : new IOException(message);
    }

    private static <T> T read(HttpResponse<byte[]> reply, Class<T> type) throws IOException {
        return Json.MAPPER.readValue(reply.body(), type);
    }

    private static String query(Set<NodeId> nodes) {
        return nodes.stream().map(id -> "node=" + escaped(id.value())).collect(Collectors.joining("&", "?", ""));
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
