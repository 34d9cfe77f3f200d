package dev.caravan.e2e.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.cluster.LocalCluster;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Http;
import dev.caravan.e2e.lab.OwnCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * What idle blocking queries cost job-api, in memory and in the time of a write. It runs only when it is named.
 * {@code -Dqueries=N} sets their number, and {@code -Daudit=true} turns the audit trail on.
 */
class IdleQueriesBenchmark {
    private record Memory(long residentMb, long liveMb) {}

    private static final int QUERIES = Integer.getInteger("queries", 10_000);
    private static final int WRITES = Integer.getInteger("writes", 2000);
    private static final int ROUNDS = 3;
    private static final String JOB = """
            {"Job": {"ID": "%s", "Meta": {"n": "%d"}, "TaskGroups": [{"Name": "g", "Count": 0,
              "Tasks": [{"Name": "t", "Driver": "raw_exec", "Config": {"command": "true"}}]}]}}""";

    private int version;

    @Test
    void measure() throws IOException, InterruptedException {
        try (var own = new OwnCluster("idle")) {
            LocalCluster cluster = own.cluster();
            cluster.configure(Part.JOB_API, Map.of("caravan.audit.enabled", System.getProperty("audit", "false")));
            cluster.start(Part.POSTGRES, Part.KAFKA, Part.JOB_API);
            var api = new Http(cluster.url(Part.JOB_API));
            api.call("PUT", "/v1/jobs", JOB.formatted("quiet", 0));
            medianWrite(api);
            for (int round = 1; round <= ROUNDS; round++) {
                round(round, api, Footprint.of(cluster, Part.JOB_API));
            }
        }
    }

    private void round(int round, Http api, Footprint process) throws IOException, InterruptedException {
        Duration alone = medianWrite(api);
        Memory before = memory(process);
        List<SocketChannel> waiting = block(api);
        Memory during = memory(process);
        Duration beside = medianWrite(api);
        for (SocketChannel query : waiting) {
            assertThat(query.read(ByteBuffer.allocate(1)))
                    .as("it is still waiting")
                    .isZero();
            query.close();
        }
        System.out.printf(
                "round %d, %d queries: %+d MB resident, %+d MB live heap; median write %d µs alone, %d µs beside them%n",
                round,
                QUERIES,
                during.residentMb() - before.residentMb(),
                during.liveMb() - before.liveMb(),
                alone.toNanos() / 1000,
                beside.toNanos() / 1000);
        Thread.sleep(Duration.ofSeconds(3));
    }

    private static List<SocketChannel> block(Http api) throws IOException, InterruptedException {
        long index = api.get("/v1/job/quiet").path("ModifyIndex").asLong();
        String request = "GET /v1/job/quiet?index=" + index + "&wait=10m HTTP/1.1\r\nHost: localhost\r\n"
                + "User-Agent: Go-http-client/1.1\r\nAccept-Encoding: gzip\r\n\r\n";
        var all = new ArrayList<SocketChannel>();
        for (int i = 0; i < QUERIES; i++) {
            SocketChannel query = SocketChannel.open(
                    new InetSocketAddress(api.base().getHost(), api.base().getPort()));
            query.write(ByteBuffer.wrap(request.getBytes(StandardCharsets.US_ASCII)));
            query.configureBlocking(false);
            all.add(query);
        }
        Thread.sleep(Duration.ofSeconds(6));
        return all;
    }

    private Duration medianWrite(Http api) {
        var times = new ArrayList<Long>();
        for (int i = 0; i < WRITES; i++) {
            long start = System.nanoTime();
            api.call("PUT", "/v1/jobs", JOB.formatted("busy-" + i % 100, ++version));
            times.add(System.nanoTime() - start);
        }
        return Duration.ofNanos(times.stream().sorted().toList().get(WRITES / 2));
    }

    /** Resident memory is read first, as it is; counting the live objects then collects the others. */
    private static Memory memory(Footprint api) throws IOException, InterruptedException {
        return new Memory(api.residentMb(), api.liveHeapMb());
    }
}
