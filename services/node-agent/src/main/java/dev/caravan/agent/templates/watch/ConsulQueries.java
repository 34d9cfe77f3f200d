package dev.caravan.agent.templates.watch;

import dev.caravan.agent.templates.watch.BlockingQueryClient.Position;
import dev.caravan.agent.templates.watch.BlockingQueryClient.Reply;
import dev.caravan.template.query.TemplateQuery;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * This class asks Consul all the queries of a node's templates, over a fixed number of connections. A query blocks if
 * its task has a connection to spare, and is otherwise left to an {@link IndexPoller}.
 */
final class ConsulQueries {
    /** Consul counts the waits of an agent that has died until they end, beside those of the next agent. */
    private static final Duration WAIT = Duration.ofSeconds(20);

    private static final int READS = 8;

    /** A datacenter that does not answer holds up only its own poller. */
    private final Map<String, IndexPoller> pollers = new ConcurrentHashMap<>();

    private final ConnectionShares reads = new ConnectionShares("Consul", 2, READS / 2, READS);
    private final ConnectionShares waits;
    private final BlockingQueryClient consul;

    /** @param mostWaits how many queries may block at once */
    ConsulQueries(BlockingQueryClient consul, int mostWaits) {
        this.consul = consul;
        waits = new ConnectionShares("Consul", Math.max(1, mostWaits / 4), mostWaits, mostWaits);
    }

    QuerySource source(TemplateQuery.Consul query, String token) {
        return new Source(query, token);
    }

    private IndexPoller poller(String datacenter) {
        return pollers.computeIfAbsent(datacenter, _ -> {
            var itself = List.of(new QueryOwner(datacenter, datacenter));
            return new IndexPoller((target, token) -> reads.send(itself, () -> consul.readIndex(target, token)));
        });
    }

    private final class Source implements QuerySource {
        private final TemplateQuery.Consul query;
        private final String token;
        private final ChangeProbes probes;

        Source(TemplateQuery.Consul query, String token) {
            this.query = query;
            this.token = token;
            probes = ChangeProbes.of(query);
        }

        @Override
        public Reply read(List<QueryOwner> owners) throws IOException, InterruptedException {
            return reads.send(owners, () -> consul.read(QueryPaths.fromAnyServer(query), token));
        }

        @Override
        public Reply readNewest(List<QueryOwner> owners) throws IOException, InterruptedException {
            return reads.send(owners, () -> consul.read(QueryPaths.fromTheLeader(query), token));
        }

        @Override
        public Reply next(Position last, List<QueryOwner> owners) throws IOException, InterruptedException {
            Optional<Reply> awaited = waits.sendIfFree(
                    owners, () -> consul.await(QueryPaths.fromAnyServer(query), token, last.index(), WAIT));
            if (awaited.isPresent()) {
                return awaited.get();
            }
            poller(probes.datacenter()).awaitChange(probes, token, last, owners);
            return read(owners);
        }
    }
}
