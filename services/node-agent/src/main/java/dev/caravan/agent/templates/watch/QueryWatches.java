package dev.caravan.agent.templates.watch;

import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.http.HttpClients;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.template.query.TemplateQuery;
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
    /** @param credential a Consul token, or a task's identity */
    private record Key(String target, Object credential) {
        @Override
        public String toString() {
            return target;
        }
    }

    private final Map<Key, QueryWatch> watches = new HashMap<>();
    private final ConnectionShares apiReads = new ConnectionShares("job-api", 2, 6, 8);
    private final HttpClient consulHttp;
    private final HttpClient apiHttp;
    private final ConsulQueries consul;
    private final BlockingQueryClient api;

    /** @param consulConnections how many queries may block on Consul, which refuses an address's 201st connection */
    public QueryWatches(FeatureHost host, int consulConnections) {
        consulHttp = client(host.consulTls().load().context());
        apiHttp = client(host.apiTls().context());
        consul = new ConsulQueries(
                new BlockingQueryClient("Consul", "X-Consul-", host.consulUrl(), consulHttp), consulConnections);
        api = new BlockingQueryClient("job-api", "X-Nomad-", host.apiUrl(), apiHttp);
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

    QuerySubscription watch(
            TemplateQuery.Consul query, String token, QueryOwner owner, Consumer<WatchUpdate> listener) {
        return join(new Key(QueryPaths.of(query), token), consul.source(query, token), owner, listener);
    }

    QuerySubscription watch(
            TemplateQuery.Cluster query,
            String namespace,
            TaskIdentity identity,
            QueryOwner owner,
            Consumer<WatchUpdate> listener) {
        String target = QueryPaths.of(query, namespace);
        return join(
                new Key(target, identity), new ClusterQuerySource(api, apiReads, target, identity), owner, listener);
    }

    private synchronized QuerySubscription join(
            Key key, QuerySource source, QueryOwner owner, Consumer<WatchUpdate> listener) {
        QueryWatch watch = watches.computeIfAbsent(key, _ -> new QueryWatch(source));
        watch.add(owner, listener);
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
