package dev.caravan.workload;

import static dev.caravan.workload.Samples.check;
import static dev.caravan.workload.Samples.group;
import static dev.caravan.workload.Samples.service;
import static dev.caravan.workload.Samples.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.DriverNetwork;
import dev.caravan.model.alloc.DriverNetwork.Kind;
import dev.caravan.model.alloc.NetworkStatus;
import dev.caravan.model.job.AddressMode;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.Service;
import dev.caravan.model.net.IpAddress;
import dev.caravan.workload.address.Endpoint;
import dev.caravan.workload.address.ServiceHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The table in {@code docs/services.md} is the specification of the address rule, and this holds the rule to it. */
class AddressTableTest {
    private static final IpAddress TASK = IpAddress.of("10.8.0.7");
    private static final IpAddress TASK6 = IpAddress.of("2001:db8::7");
    private static final IpAddress GROUP = IpAddress.of("172.26.64.2");
    private static final IpAddress GROUP6 = IpAddress.of("2001:db8::2");
    private static final Map<IpAddress, String> WORDS =
            Map.of(Samples.NODE_IP, "node", TASK, "task", TASK6, "task6", GROUP, "group", GROUP6, "group6");
    private static final List<Integer> PUBLISHED = List.of(Samples.HTTP.value());

    private record Row(String name, DriverNetwork driver, NetworkStatus namespace) {
        Resolution resolve(Service service) {
            return Samples.on(Samples.workload(group(task(service))), driver, namespace)
                    .registrations();
        }
    }

    private static final List<Row> ROWS = List.of(
            new Row("The host's (`exec`, `raw_exec`)", null, null),
            docker("Docker `host`", Kind.HOST, null, null, false, List.of()),
            docker("Docker's default bridge", Kind.DEFAULT_BRIDGE, TASK, null, false, PUBLISHED),
            docker("Docker user-defined, port published", Kind.USER_DEFINED, TASK, TASK6, false, PUBLISHED),
            docker("Docker macvlan, or port not published", Kind.USER_DEFINED, TASK, null, false, List.of()),
            docker("Docker with `advertise_ipv6_address`", Kind.DEFAULT_BRIDGE, TASK, TASK6, true, PUBLISHED),
            docker("The same, without an IPv6 address", Kind.USER_DEFINED, TASK, null, true, PUBLISHED),
            docker("Docker `none` or `container:NAME`", Kind.NONE, null, null, false, List.of()),
            new Row("Group `bridge` or `cni/*`", null, new NetworkStatus("eth0", GROUP, null)),
            new Row(
                    "The same, dual-stack",
                    new DriverNetwork(Kind.GROUP, "", null, null, false, Map.of(), List.of()),
                    new NetworkStatus("eth0", GROUP, GROUP6)));

    @Test
    void theManualPrintsTheRule() throws IOException {
        String table = ROWS.stream().map(AddressTableTest::line).collect(Collectors.joining("\n"));

        assertThat(Files.readAllLines(Path.of("../../docs/services.md")))
                .containsSequence(table.lines().toList());
    }

    @Test
    void theFormOfThePortNeverChangesTheAddress() {
        for (Row row : ROWS) {
            for (AddressMode mode : AddressMode.values()) {
                List<ServiceHost> labelled =
                        endpoints(row, mode, "http").map(Endpoint::host).toList();
                assertThat(endpoints(row, mode, "9090"))
                        .isEqualTo(labelled.stream()
                                .map(host -> new Endpoint(host, 9090))
                                .toList());
                assertThat(endpoints(row, mode, ""))
                        .isEqualTo(labelled.stream()
                                .map(host -> new Endpoint(host, 0))
                                .toList());
            }
        }
    }

    @Test
    void aCheckWithAModeGetsWhatAServiceWithThatModeWould() {
        for (Row row : ROWS) {
            for (AddressMode mode : AddressMode.values()) {
                Service service = service("shop", "http", check(CheckType.TCP).withAddressMode(mode))
                        .withAddressMode(AddressMode.HOST);
                assertThat(targets(row.resolve(service)))
                        .isEqualTo(endpoints(row, mode, "http").toList());
            }
        }
    }

    @Test
    void everyRefusalNamesASetting() {
        assertThat(ROWS.stream()
                        .flatMap(row -> Stream.of(AddressMode.values())
                                .flatMap(mode ->
                                        row
                                                .resolve(service("shop", "http").withAddressMode(mode))
                                                .unresolved()
                                                .stream())))
                .isNotEmpty()
                .allSatisfy(it -> assertThat(it.message())
                        .contains("shop")
                        .containsAnyOf("address_mode", "advertise_ipv6_address"));
    }

    @Test
    void aDualStackTaskAlsoAdvertisesItsIpv6AddressAndAPortMapWins() {
        var driver = new DriverNetwork(Kind.USER_DEFINED, "lan", TASK, TASK6, false, Map.of("http", 80), List.of());

        Registration registration = new Row("", driver, null)
                .resolve(service("shop", "http"))
                .services()
                .getFirst();

        assertThat(registration.endpoint()).isEqualTo(Endpoint.of(TASK, 80));
        assertThat(registration.taggedAddresses()).isEqualTo(Map.of("lan_ipv6", Endpoint.of(TASK6, 80)));
    }

    private static String line(Row row) {
        var cells = new ArrayList<>(List.of(row.name()));
        Stream.of(AddressMode.values()).forEach(mode -> cells.add(cell(endpoints(row, mode, "http"))));
        cells.add(cell(targets(row.resolve(service("shop", "http", check(CheckType.TCP))))));
        return "| " + String.join(" | ", cells) + " |";
    }

    private static String cell(Stream<Endpoint> endpoint) {
        return endpoint.map(it -> WORDS.get(((ServiceHost.Ip) it.host()).address()) + ":" + it.port())
                .findFirst()
                .orElse("refused");
    }

    private static Stream<Endpoint> endpoints(Row row, AddressMode mode, String port) {
        return row.resolve(service("shop", port).withAddressMode(mode)).services().stream()
                .map(Registration::endpoint);
    }

    private static Stream<Endpoint> targets(Resolution resolution) {
        return resolution.checks().stream().map(check -> ((Probe.Tcp) check.probe()).endpoint());
    }

    private static Row docker(
            String name, Kind kind, IpAddress ipv4, IpAddress ipv6, boolean advertiseIpv6, List<Integer> published) {
        return new Row(name, new DriverNetwork(kind, "lan", ipv4, ipv6, advertiseIpv6, Map.of(), published), null);
    }
}
