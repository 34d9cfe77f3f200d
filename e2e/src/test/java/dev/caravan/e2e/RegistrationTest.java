package dev.caravan.e2e;

import static dev.caravan.e2e.lab.Lab.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.cli.cluster.Part;
import dev.caravan.e2e.lab.Lab;
import dev.caravan.e2e.lab.SharedCluster;
import dev.caravan.e2e.lab.TestJob;
import dev.caravan.model.net.IpAddress;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Consul holds exactly what runs, at the address where it runs. */
@ExtendWith(SharedCluster.class)
class RegistrationTest {
    @Test
    void aTaskSeesTheMetaThatAnOperatorGaveTheNode(Lab lab) {
        String node = lab.api().list("/v1/nodes").stream()
                .filter(it -> it.path("Name").asText().equals("node-1"))
                .findFirst()
                .orElseThrow()
                .path("ID")
                .asText();
        lab.api().call("PUT", "/v1/client/metadata?node_id=" + node, "{\"Meta\": {\"applied\": \"later\"}}");
        TestJob job = lab.job("applied");
        job.task().withObjectProperty("Env").put("APPLIED", "${meta.applied}");

        lab.run(job);

        assertThat(Path.of("/proc/" + job.starts().getFirst() + "/environ"))
                .content()
                .contains("APPLIED=later");
    }

    @Test
    void aScriptCheckIsFedAgainAfterConsulIsEmptied(Lab lab) throws Exception {
        TestJob billing = lab.job("billing").withScriptCheck();
        billing.say("before");
        lab.run(billing);
        eventually(() -> assertPassesSaying(lab, billing, "before"));

        lab.cluster().wipe(Part.CONSUL);
        lab.cluster().start(Part.CONSUL);
        eventually(() -> assertPassesSaying(lab, billing, "before"));

        billing.say("after");
        eventually(() -> assertPassesSaying(lab, billing, "after"));
        lab.assertRunsOnce(billing);
    }

    @Test
    void aNodeThatReturnsWithANewAddressLeavesNothingAtTheOldOne(Lab lab) throws Exception {
        // An agent offers only addresses that its machine holds. Nothing is sent to either.
        List<IpAddress> held = heldAddresses();
        assumeTrue(held.size() > 1 || Lab.MUST_RUN_ALL, "this machine has only one address");
        String before = held.get(0).toString();
        String after = held.get(1).toString();

        Part birch = lab.startAgent(2, at(held.get(0)));
        TestJob job = lab.run(lab.job("moved").inDatacenter("dc2"));
        assertThat(addresses(lab, job)).containsExactly(before);
        String old = lab.allocations(job).getFirst().path("ID").asText();

        lab.cluster().kill(birch);
        lab.cluster().killTasks(birch);
        lab.startAgent(2, at(held.get(1)));

        eventually(() -> {
            assertThat(addresses(lab, job)).containsExactly(after);
            assertThat(job.processes()).isOne();
        });
        JsonNode allocation = lab.api().get("/v1/allocation/" + old);
        assertThat(allocation.path("DesiredStatus").asText()).isEqualTo("stop");
        assertThat(lab.api()
                        .get("/v1/node/" + allocation.path("NodeID").asText())
                        .path("Events"))
                .anySatisfy(event -> assertThat(event.toString()).contains(before, after));
    }

    @Test
    void twoAgentsShareAConsulAgentWithAServiceRegisteredByHand(Lab lab) throws Exception {
        lab.consul().call("PUT", "/v1/agent/service/register", "{\"Name\": \"printer\", \"Port\": 631}");
        Part fir = lab.startAgent(3, Map.of());
        TestJob onElm = lab.run(lab.job("elm"));
        TestJob onFir = lab.run(lab.job("fir").inDatacenter("dc3"));
        Supplier<List<List<Long>>> entries = () -> Stream.of("printer", onElm.id(), onFir.id())
                .map(lab::entryIndexes)
                .toList();
        List<List<Long>> before = entries.get();
        assertThat(before).allSatisfy(indexes -> assertThat(indexes).hasSize(1));

        lab.cluster().kill(fir, Part.CONSUL_SYNC);
        lab.cluster().start(fir, Part.CONSUL_SYNC);
        // Ten syncs, each of which has something of its own to add or remove.
        for (int i = 0; i < 5; i++) {
            TestJob passing = lab.run(lab.job("passing").inDatacenter(i % 2 == 0 ? "dc1" : "dc3"));
            lab.stop(passing);
            eventually(() -> lab.assertStopped(passing));
        }

        assertThat(entries.get()).isEqualTo(before);
        lab.assertRunsOnce(onElm);
        lab.assertRunsOnce(onFir);
    }

    private static List<IpAddress> heldAddresses() throws SocketException {
        return NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLinkLocalAddress())
                .sorted(Comparator.comparing(InetAddress::isLoopbackAddress).reversed())
                .map(address -> new IpAddress(
                        InetAddress.ofLiteral(address.getHostAddress().replaceFirst("%.*", ""))))
                .toList();
    }

    private static Map<String, String> at(IpAddress address) {
        return Map.of("caravan.node.host-networks.default.cidr", address + (address.isIpv6() ? "/128" : "/32"));
    }

    private static List<String> addresses(Lab lab, TestJob job) {
        return lab.entries(job).stream()
                .map(entry -> entry.path("ServiceAddress").asText())
                .toList();
    }

    private static void assertPassesSaying(Lab lab, TestJob job, String words) {
        assertThat(lab.consul().list("/v1/agent/checks"))
                .filteredOn(check -> check.path("ServiceName").asText().equals(job.id()))
                .singleElement()
                .satisfies(check -> {
                    assertThat(check.path("Status").asText()).isEqualTo("passing");
                    assertThat(check.path("Output").asText()).contains(words);
                });
    }
}
