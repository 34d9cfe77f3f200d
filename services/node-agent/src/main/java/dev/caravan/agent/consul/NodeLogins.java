package dev.caravan.agent.consul;

import dev.caravan.agent.feature.FeatureHost;
import dev.caravan.agent.files.Disk;
import java.io.IOException;

/** The node's logins share a client, a store of tokens, and what Consul last said of its ACLs. */
final class NodeLogins {
    enum Acls {
        UNKNOWN,
        OFF,
        ON
    }

    final ConsulAgentClient client;
    final ConsulTokenStore store;
    volatile Acls acls = Acls.UNKNOWN;

    private final boolean nodeHasToken;

    NodeLogins(FeatureHost host) throws IOException {
        client = new ConsulAgentClient(
                host.consulUrl(), host.consulToken(), host.consulTls().load().context());
        store = new ConsulTokenStore(client, Disk.folder(host.dataFolder().resolve("consul"), 0700));
        nodeHasToken = !host.consulToken().isEmpty();
    }

    /** A node may have no Consul at all, and its tasks must not wait for one. */
    boolean mayHaveAcls() {
        return acls == Acls.ON || (acls == Acls.UNKNOWN && nodeHasToken);
    }
}
