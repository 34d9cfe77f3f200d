package dev.caravan.agent.templates.watch;

import dev.caravan.agent.feature.Host;
import dev.caravan.agent.http.Clients;
import dev.caravan.agent.identity.TaskIdentity;
import dev.caravan.template.query.TemplateQuery;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;

/** A node's watches on Consul and job-api. Tasks share one only if they ask the same under the same token. */
public final class Watches implements AutoCloseable {
    private record Key(Server server, String target, Server.Credential credential) {}

    private record ConsulToken(String token) implements Server.Credential {
        @Override
        public String toString() {
            return "a Consul token";
        }
    }

    private record OfTask(TaskIdentity identity) implements Server.Credential {
        @Override
        public String token() throws IOException, InterruptedException {
            return identity.token();
        }
    }

    private static final Watch.Pacer EACH_SECOND = () -> Thread.sleep(Duration.ofSeconds(1));

    private final Map<Key, Watch> watches = new HashMap<>();
    private final HttpClient consulHttp;
    private final HttpClient apiHttp;
    private final Server consul;
    private final Server api;
    private final ConsulToken consulToken;
    private final KeyBell bell;

    /** @param consulConnections how many queries may block on Consul, which refuses an address's 201st connection */
    public Watches(Host host, String consulToken, int consulConnections) {
        consulHttp = client(host.consulTls().load().context());
        apiHttp = client(host.apiTls().context());
        consul = new Server("Consul", "X-Consul-", host.consulUrl(), consulHttp, consulConnections);
        api = new Server("job-api", "X-Nomad-", host.apiUrl(), apiHttp, Integer.MAX_VALUE);
        this.consulToken = new ConsulToken(consulToken);
        bell = new KeyBell(consul, this.consulToken);
    }

    public synchronized int count() {
        return watches.size();
    }

    @Override
    public synchronized void close() {
        watches.values().forEach(Watch::stop);
        consulHttp.shutdownNow();
        apiHttp.shutdownNow();
    }

    Subscription watch(TemplateQuery.Consul query, Consumer<News> listener) {
        boolean ofKeys = query instanceof TemplateQuery.Key key
                ? key.scope().equals(TemplateQuery.Scope.LOCAL)
                : query instanceof TemplateQuery.Keys keys && keys.scope().equals(TemplateQuery.Scope.LOCAL);
        return join(new Key(consul, Targets.of(query), consulToken), ofKeys ? bell.pacer() : EACH_SECOND, listener);
    }

    Subscription watch(TemplateQuery.Cluster query, String namespace, TaskIdentity identity, Consumer<News> listener) {
        return join(new Key(api, Targets.of(query, namespace), new OfTask(identity)), EACH_SECOND, listener);
    }

    private synchronized Subscription join(Key key, Watch.Pacer pacer, Consumer<News> listener) {
        Watch watch = watches.computeIfAbsent(key, _ -> new Watch(key.server(), key.target(), key.credential(), pacer));
        watch.add(listener);
        return new Subscription() {
            @Override
            public void close() {
                leave(key, watch, listener);
            }

            @Override
            public void catchUp(long nanoTime) throws InterruptedException {
                watch.catchUp(nanoTime);
            }
        };
    }

    private synchronized void leave(Key key, Watch watch, Consumer<News> listener) {
        if (watch.remove(listener)) {
            watches.remove(key, watch);
        }
    }

    private static HttpClient client(SSLContext tls) {
        return Clients.builder(Duration.ofSeconds(2)).sslContext(tls).build();
    }
}
