package dev.caravan.agent.templates.watch;

import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.http.HttpClients;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.template.query.TemplateQuery;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/**
 * This class holds a node's watches on Consul and job-api. Tasks share a watch only if they ask the same under the same
 * token.
 */
public final class QueryWatches implements AutoCloseable {
    private record Key(BlockingQueryClient server, String target, BlockingQueryClient.Credential credential) {}

    private record ConsulToken(String token) implements BlockingQueryClient.Credential {
        @Override
        public String toString() {
            return "a Consul token";
        }
    }

    private record OfTask(TaskIdentity identity) implements BlockingQueryClient.Credential {
        @Override
        public String token() throws IOException, InterruptedException {
            return identity.token();
        }
    }

    private static final QueryWatch.Pacer EACH_SECOND = () -> Thread.sleep(Duration.ofSeconds(1));

    private final Map<Key, QueryWatch> watches = new HashMap<>();
    private final HttpClient consulHttp;
    private final HttpClient apiHttp;
    private final BlockingQueryClient consul;
    private final BlockingQueryClient api;
    private final ConsulToken consulToken;
    private final KeyIndexPoller keyIndex;

    /** @param consulConnections how many queries may block on Consul, which refuses an address's 201st connection */
    public QueryWatches(FeatureHost host, String consulToken, int consulConnections) {
        consulHttp = client(host.consulTls().load().context());
        apiHttp = client(host.apiTls().context());
        consul = new BlockingQueryClient("Consul", "X-Consul-", host.consulUrl(), consulHttp, consulConnections);
        api = new BlockingQueryClient("job-api", "X-Nomad-", host.apiUrl(), apiHttp, Integer.MAX_VALUE);
        this.consulToken = new ConsulToken(consulToken);
        keyIndex = new KeyIndexPoller(consul, this.consulToken);
    }

    public synchronized int count() {
        return watches.size();
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(QueryWatch::stop);
        consulHttp.shutdownNow();
        apiHttp.shutdownNow();
    }

    QuerySubscription watch(TemplateQuery.Consul query, Consumer<WatchUpdate> listener) {
        boolean ofKeys = query instanceof TemplateQuery.Key key
                ? key.scope().equals(TemplateQuery.Scope.LOCAL)
                : query instanceof TemplateQuery.Keys keys && keys.scope().equals(TemplateQuery.Scope.LOCAL);
        return join(
                new Key(consul, QueryPaths.of(query), consulToken), ofKeys ? keyIndex.pacer() : EACH_SECOND, listener);
    }

    QuerySubscription watch(
            TemplateQuery.Cluster query, String namespace, TaskIdentity identity, Consumer<WatchUpdate> listener) {
        return join(new Key(api, QueryPaths.of(query, namespace), new OfTask(identity)), EACH_SECOND, listener);
    }

    private synchronized QuerySubscription join(Key key, QueryWatch.Pacer pacer, Consumer<WatchUpdate> listener) {
        QueryWatch watch =
                watches.computeIfAbsent(key, _ -> new QueryWatch(key.server(), key.target(), key.credential(), pacer));
        watch.add(listener);
        return new QuerySubscription() {
            @Override
            public void close() {
                leave(key, watch, listener);
            }

            @Override
            public Object watch() {
                return watch;
            }

            @Override
            public void catchUp(long nanoTime) throws InterruptedException {
                watch.catchUp(nanoTime);
            }
        };
    }

    private synchronized void leave(Key key, QueryWatch watch, Consumer<WatchUpdate> listener) {
        if (watch.remove(listener)) {
            watches.remove(key, watch);
        }
    }

    private static HttpClient client(SSLContext tls) {
        return HttpClients.builder(Duration.ofSeconds(2)).sslContext(tls).build();
    }
}
