package dev.caravan.agent.alloc;

import static dev.caravan.agent.Jobs.LOOP;
import static dev.caravan.agent.Jobs.NO_RESTART;
import static dev.caravan.agent.Jobs.service;
import static dev.caravan.agent.Jobs.shell;
import static dev.caravan.agent.alloc.ContainerStoriesTest.container;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.Needs;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.net.IpAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Another host, which is a network namespace, calls tasks and is called by them while the firewall is rewritten. */
@Tag("docker")
class FirewallStoriesTest extends Story {
    private static final String NODE = "172.26.95.1";
    private static final String NODE_V6 = "fd00:ca:95::1";
    private static final String FAR = "172.26.95.2";
    private static final String FAR_V6 = "fd00:ca:95::2";
    private static final String NETWORK = "caravan-far";
    private static final String PORT = "network {\n mode = \"%s\"\n port \"http\" { to = 8080 }\n}";
    private static final String PUBLISHED = "ports = [\"http\"]\n";
    private static final String ON_NETWORK = "network_mode = \"" + NETWORK + "\"\n";
    private static final String SERVER =
            "cd $NOMAD_TASK_DIR; echo hello > index.html; busybox httpd -p 8080; busybox httpd -p 8081; trap exit TERM; "
                    + LOOP;

    /** As a real one, the new firewall lets no caller reach the node itself, where Docker's proxy would answer. */
    private static final String RELOAD = """
            for it in iptables ip6tables; do
              for table in raw nat filter; do $it -w -t $table -F; $it -w -t $table -X; done
              $it -w -P FORWARD DROP
              $it -w -A FORWARD -j REJECT
              $it -w -A INPUT -i to-far -p tcp --syn -j REJECT
            done""";

    private final List<AllocId> started = new ArrayList<>();
    private boolean changed;

    @BeforeEach
    void addAnotherHost() throws Exception {
        Needs.throwawayMachine();
        Needs.docker();
        changed = true;
        node.shell("""
                docker network create --subnet 172.26.94.0/24 --ipv6 --subnet fd00:ca:94::/64 caravan-far
                iptables-save >saved4; ip6tables-save >saved6
                echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
                ip netns add far; ip link add to-far up type veth peer name eth0 netns far
                ip addr add 172.26.95.1/24 dev to-far; ip addr add fd00:ca:95::1/64 dev to-far nodad
                ip -n far addr add 172.26.95.2/24 dev eth0; ip -n far addr add fd00:ca:95::2/64 dev eth0 nodad
                ip -n far link set eth0 up
                echo far >index.html
                ip netns exec far busybox httpd -f -p 80 >/dev/null 2>&1 & echo $! >server""");
        node.address = IpAddress.of(NODE);
        node.keepsFirewall = true;
    }

    @AfterEach
    void putTheMachineBack() throws Exception {
        if (changed) {
            try {
                stopAll();
            } finally {
                node.shell("""
                        kill $(cat server); ip link delete to-far; ip netns delete far
                        ip6tables -w -F; ip6tables -w -P FORWARD ACCEPT
                        iptables-restore -w <saved4; ip6tables-restore -w <saved6
                        docker network rm caravan-far""");
            }
        }
    }

    @Test
    void everyKindOfNetworkWorksAgainAfterAReload() throws Exception {
        Files.writeString(Files.createDirectory(node.data.resolve("cni")).resolve("lab.conflist"), """
                {"cniVersion": "0.4.0", "name": "lab", "plugins": [
                  {"type": "ptp", "ipMasq": true, "ipam": {"type": "host-local", "dataDir": "%s",
                   "ranges": [[{"subnet": "172.26.93.0/24"}], [{"subnet": "fd00:ca:93::/64"}]],
                   "routes": [{"dst": "0.0.0.0/0"}, {"dst": "::/0"}]}},
                  {"type": "firewall"}, {"type": "portmap", "capabilities": {"portMappings": true}}]}""".formatted(
                        node.data.resolve("leases")));
        node.startAgent();
        start(PORT.formatted("bridge"), shell("main", SERVER));
        start(PORT.formatted("cni/lab"), shell("main", SERVER));
        start(PORT.formatted("host"), container("main", PUBLISHED, SERVER));
        start(PORT.formatted("host"), container("main", PUBLISHED + ON_NETWORK, SERVER));
        node.address = IpAddress.of(NODE_V6);
        start(PORT.formatted("cni/lab"), shell("main", SERVER));
        if (node.shell("cat saved6").contains(":DOCKER ")) {
            start(PORT.formatted("host"), container("main", PUBLISHED + ON_NETWORK, SERVER));
        }
        node.address = IpAddress.of(NODE);
        awaitTraffic();
        assertThat(started).noneMatch(this::isRepaired);

        node.shell("iptables -w -F; ip6tables -w -F");
        started.forEach(id -> node.await(id, _ -> isRepaired(id)));
        awaitTraffic();

        node.killAgent();
        node.shell(RELOAD);
        node.startAgent();
        start(NO_RESTART, PORT.formatted("host"), container("main", PUBLISHED, SERVER));
        awaitTraffic();

        String neighbour =
                node.task(started.get(3), "main").driverNetwork().ipv4().toString();
        assertThat(node.exec(started.get(2), "main", fetch(neighbour + ":8080")))
                .as("a call to another of Docker's networks")
                .doesNotContain("hello");
        assertThat(node.shell("iptables -w -S; iptables -w -t nat -S | grep -v -e '^-[PN]'")
                        .lines())
                .doesNotHaveDuplicates();
        List<AllocId> all = List.copyOf(started);
        stopAll();
        assertThat(node.shell("iptables-save; ip6tables-save"))
                .doesNotContain(all.stream().map(AllocId::value).toList())
                .doesNotContain("--to-destination");
    }

    @Test
    void anAdvertisedPortIsOpenToOtherHostsAndNoOtherIs() throws Exception {
        node.shell("iptables -w -P FORWARD DROP; ip -n far route add default via " + NODE
                + "; ip -n far -6 route add default via " + NODE_V6);
        node.startAgent();
        String advertised = "service {\n name = \"shop\"\n port = \"8080\"\n address_mode = \"driver\"\n}";
        AllocId id = start(container("main", ON_NETWORK, SERVER, advertised));
        DriverNetwork network = node.task(id, "main").driverNetwork();
        String address = network.ipv4().withPort(8080);

        node.await(
                id,
                _ -> node.events(id, "main").stream()
                        .anyMatch(it -> it.startsWith("Address Opened: Other hosts may call " + address)));
        assertThat(fromFar(address)).isEqualTo("hello\n");
        TestNode.eventually(() -> fromFar(network.ipv6().withPort(8080)).equals("hello\n"), () -> "closed over IPv6");
        assertThat(fromFar(network.ipv4().withPort(8081))).isEmpty();
        assertThat(isRepaired(id)).isFalse();

        node.shell("iptables -w -I DOCKER-USER -s " + FAR + " -j REJECT");
        assertThat(fromFar(address)).as("the operator's rule comes first").isEmpty();
        stopAll();
        assertThat(node.shell("iptables-save; ip6tables-save")).doesNotContain(id.value());
    }

    @Test
    void aRepairThatFailsIsAFailingCheckOfThatGroupAlone() throws Exception {
        node.startAgent();
        AllocId broken = start(PORT.formatted("bridge"), shell("main", SERVER));
        AllocId other = start(PORT.formatted("bridge"), shell("main", SERVER));
        String chain = node.shell("iptables -w -t nat -S CARAVAN-PORTS | grep " + broken + " | sed 's/.* //'")
                .strip();

        // The kernel refuses the jump to this chain, since that would close a loop.
        node.shell(
                "printf '*nat\\n-F\\n-A " + chain + " -j CARAVAN-PORTS\\nCOMMIT\\n' | iptables-restore -w --noflush");
        node.await(broken, it -> it.agentChecks().containsKey(CheckKey.FIREWALL));
        node.await(other, _ -> isRepaired(other));

        assertThat(node.get(broken).agentChecks().get(CheckKey.FIREWALL).output())
                .contains("iptables-restore failed");
        assertThat(node.get(other).agentChecks()).isEmpty();
        node.shell("iptables -w -t nat -F " + chain);
        node.await(broken, it -> it.agentChecks().isEmpty() && isRepaired(broken));
        awaitTraffic();
    }

    private AllocId start(String... blocks) {
        AllocId id = node.run(service(blocks));
        started.add(id);
        node.awaitLog(id, "main", "ready");
        node.await(id, ClientStatus.RUNNING);
        return id;
    }

    private void stopAll() {
        started.forEach(node::stop);
        started.forEach(id -> node.await(id, it -> it.clientStatus().isTerminal()));
        started.clear();
    }

    /** The other host has no route to a task, so its answers arrive only if the task's call was masqueraded. */
    private void awaitTraffic() {
        for (AllocId id : started) {
            AllocatedPort port =
                    node.get(id).allocatedResources().shared().ports().getFirst();
            String far = IpAddress.of(port.hostIp().isIpv6() ? FAR_V6 : FAR).withPort(80);
            TestNode.eventually(
                    () -> fromFar(port.hostIp().withPort(port.value())).equals("hello\n")
                            && !node.handle(id).runs().isEmpty()
                            && node.exec(id, "main", fetch(far)).equals("far\n0"),
                    () -> "no traffic for number " + started.indexOf(id) + ": " + node.events(id, "main"));
        }
    }

    private boolean isRepaired(AllocId id) {
        return node.events(id, "main").stream().anyMatch(it -> it.startsWith("Firewall Repaired"));
    }

    private String fromFar(String address) throws Exception {
        return node.shell("ip netns exec far " + fetch(address) + " 2>/dev/null || true");
    }

    private static String fetch(String address) {
        return "busybox timeout 1 busybox wget -Y off -qO- http://" + address + "/";
    }
}
