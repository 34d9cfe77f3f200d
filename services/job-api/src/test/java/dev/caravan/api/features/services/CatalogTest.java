package dev.caravan.api.features.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.caravan.api.features.jobs.Outlines;
import dev.caravan.api.features.stream.EventFeed;
import dev.caravan.api.features.stream.EventSubscription;
import dev.caravan.api.features.stream.WrittenCommit;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.jobspec.JobContext;
import dev.caravan.jobspec.JobFiles;
import dev.caravan.jobspec.JobSource;
import dev.caravan.ledger.state.Commit;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.Refusal;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.CheckResult;
import dev.caravan.model.alloc.CheckStatus;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.json.Json;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.outline.JobOutline;
import dev.caravan.workload.DeclaredChecks;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogTest {
    private static final SpecHash SPEC = new SpecHash("spec");
    private static final Job JOB = JobFiles.parse(JobSource.of("shop.hcl", """
            job "shop" {
              group "app" {
                service {
                  provider = "nomad"
                  name     = "${NOMAD_JOB_NAME}"
                  port     = 8080
                  tags     = ["web", "n${NOMAD_ALLOC_INDEX}"]
                  check {
                    type     = "tcp"
                    interval = "5s"
                    timeout  = "1s"
                  }
                }
                task "main" {
                  driver = "docker"
                  config { image = "web" }
                }
              }
            }
            """))
            .read(new JobContext("global", null))
            .job();
    private static final Node NODE = Node.described(new NodeId("n"))
            .name("elm")
            .datacenter("dc1")
            .address(IpAddress.of("10.0.0.1"))
            .nodeResources(new NodeResources(
                    new NodeResources.Cpu(1000, 1),
                    new NodeResources.Memory(1024),
                    new NodeResources.Disk(1024),
                    List.of(),
                    20_000,
                    32_000))
            .build();

    private final Map<Long, State> states = new HashMap<>();
    private State state = State.empty("cluster", "timeline", 0);
    private Catalog catalog = Catalog.EMPTY;
    private final List<Commit> commits = new ArrayList<>();

    @Test
    void anInstanceEndsInTheCommitThatEndsItsAllocation() {
        commit(serving(0));
        commit(serving(1));
        assertThat(ServiceNames.of(instances()))
                .containsExactly(new ServiceNames(
                        "default", List.of(new ServiceNames.Named("shop", List.of("n0", "n1", "web")))));
        assertThat(catalog.specsNeededAt(state)).isEmpty();

        commit(serving(0).withDesiredStatus(DesiredStatus.STOP));

        assertThat(instances())
                .singleElement()
                .satisfies(it -> assertThat(Json.text(it))
                        .contains(
                                "\"AllocID\":\"a1\"",
                                "\"Address\":\"10.0.0.1\"",
                                "\"Port\":8080",
                                "\"ServiceName\":\"shop\""));
    }

    @Test
    void onlyAResultThatPassesMakesAnInstancePass() {
        commit(serving(0));
        commit(checked(1, CheckStatus.CRITICAL));
        commit(checked(2, CheckStatus.PASSING));
        commit(checked(3, CheckStatus.PASSING).withClientStatus(ClientStatus.UNKNOWN));

        assertThat(catalog.all().filter(Catalog.Listed::passing))
                .extracting(it -> it.instance().allocId().value())
                .containsExactly("a2");
    }

    @Test
    void aCallerKeepsItsChosenInstancesWhileOthersGo() {
        IntStream.range(0, 10).forEach(index -> commit(serving(index)));
        InstanceChoice choice = InstanceChoice.parse("2|caller").orElseThrow();
        List<Instance> chosen = choice.among(instances()).toList();
        Instance other =
                instances().filter(it -> !chosen.contains(it)).findFirst().orElseThrow();

        assertThat(choice.among(instances().filter(it -> !it.equals(other))))
                .hasSize(2)
                .isEqualTo(chosen);
        assertThatThrownBy(() -> InstanceChoice.parse("two"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("choose");
    }

    @Test
    void aReaderIsToldOnceOfEachInstanceThatComesChangesOrGoes() {
        commit(serving(0));
        EventFeed feed = feed("Service:shop", 0, "default");
        commit(serving(1));
        commit(checked(1, CheckStatus.PASSING));
        commit(NODE.withDatacenter("dc2"), serving(0).withDesiredStatus(DesiredStatus.STOP));
        commit(NODE.withDatacenter("dc2"), serving(0).withClientStatus(ClientStatus.COMPLETE));

        assertThat(told(feed))
                .containsExactly(
                        "2 ServiceRegistration a1 dc1",
                        "4 ServiceDeregistration a0 dc1",
                        "4 ServiceRegistration a1 dc2");
    }

    @Test
    void aReplayTellsOfTheEndOfWhatBeganBeforeIt() {
        commit(serving(0));
        commit(serving(0).withDesiredStatus(DesiredStatus.STOP));
        commit(serving(0).withClientStatus(ClientStatus.COMPLETE));

        assertThat(told(feed("Service", 2, "default"))).containsExactly("2 ServiceDeregistration a0 dc1");
        assertThat(told(feed("Service", 2, "another"))).isEmpty();
        assertThat(told(feed("Service:another", 2, "default"))).isEmpty();
    }

    @Test
    void aReaderIsToldOfTheCommitsThatAreNoLongerRetained() {
        IntStream.range(0, 5).forEach(index -> commit(serving(index)));
        EventFeed feed = feed("Job", 2, "default");

        assertThat(lines(feed, commits.get(3), state))
                .containsExactly("{\"Index\":0,\"Events\":[],\"Missed\":{\"From\":2,\"To\":3}}");
        assertThat(lines(feed, commits.get(4), state)).isEmpty();
    }

    private EventFeed feed(String topic, long from, String namespace) {
        return new EventFeed(EventSubscription.of(List.of(topic), namespace::equals, () -> Access.ALL), state, from);
    }

    private List<String> told(EventFeed feed) {
        return commits.stream()
                .filter(it -> it.index() > feed.position())
                .flatMap(it -> lines(feed, it, states.get(it.index())))
                .flatMap(line -> Json.read(line, JsonNode.class).path("Events").valueStream())
                .map(event -> Stream.of("/Index", "/Type", "/Payload/Service/AllocID", "/Payload/Service/Datacenter")
                        .map(it -> event.at(it).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static Stream<String> lines(EventFeed feed, Commit commit, State latest) {
        EventFeed.Taken taken = feed.take(WrittenCommit.of(commit), latest);
        var text = new StringBuilder();
        taken.text(taken.serviceEvents(Map.of(SPEC, JOB)))
                .forEachRemaining(part -> text.append(StandardCharsets.UTF_8.decode(part)));
        return text.toString().lines();
    }

    private Stream<Instance> instances() {
        return catalog.all().map(Catalog.Listed::instance);
    }

    private void commit(Allocation allocation) {
        commit(NODE, allocation);
    }

    private void commit(Node node, Allocation allocation) {
        var draft = new Draft(state, Instant.EPOCH, new Random(1));
        draft.put(Kind.NODE, node, Cause.INTERNAL);
        draft.put(Kind.ALLOCATION, allocation.withRegistrationIndex(draft.index()), Cause.INTERNAL);
        state = draft.state();
        commits.add(draft.commit().orElseThrow());
        states.put(state.index(), state);
        catalog = catalog.at(state, Map.of(SPEC, JOB));
    }

    private static Allocation checked(int index, CheckStatus status) {
        CheckKey key = DeclaredChecks.of(JOB.taskGroups().getFirst()).getFirst().key();
        return serving(index).withAgentChecks(Map.of(key, new CheckResult("up", status, Instant.EPOCH, "")));
    }

    private static Allocation serving(int index) {
        JobOutline job = Outlines.of(JOB, SPEC);
        return Allocation.of(job, job.taskGroups().getFirst(), index, NODE)
                .id(new AllocId("a" + index))
                .allocatedResources(
                        new AllocatedResources(Map.of(), new AllocatedResources.Shared(0, List.of(), List.of())))
                .clientStatus(ClientStatus.RUNNING)
                .groupServing(true)
                .build();
    }
}
