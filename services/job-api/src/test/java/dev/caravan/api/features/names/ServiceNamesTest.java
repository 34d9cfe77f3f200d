package dev.caravan.api.features.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.api.features.children.ChildJobs;
import dev.caravan.api.features.children.DispatchRequest;
import dev.caravan.api.features.jobs.JobFile;
import dev.caravan.api.features.jobs.Submission;
import dev.caravan.api.features.scaling.ScaleRequest;
import dev.caravan.api.features.why.Obstacle;
import dev.caravan.api.features.why.Why;
import dev.caravan.api.plumbing.acl.Access;
import dev.caravan.api.plumbing.acl.Policy;
import dev.caravan.api.plumbing.acl.PolicyReader;
import dev.caravan.api.store.Write;
import dev.caravan.jobspec.JobContext;
import dev.caravan.ledger.Ledger;
import dev.caravan.ledger.allocations.AllocationRules;
import dev.caravan.ledger.jobs.ChildRules;
import dev.caravan.ledger.jobs.JobRules;
import dev.caravan.ledger.names.ClaimRules;
import dev.caravan.ledger.names.NameOwners;
import dev.caravan.ledger.namespaces.NamespaceRules;
import dev.caravan.ledger.state.Draft;
import dev.caravan.ledger.state.State;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.id.AllocId;
import dev.caravan.model.id.EvalId;
import dev.caravan.model.id.JobKey;
import dev.caravan.model.id.NodeId;
import dev.caravan.model.id.SpecHash;
import dev.caravan.model.job.Job;
import dev.caravan.model.kind.Cause;
import dev.caravan.model.kind.Kind;
import dev.caravan.model.names.ServiceClaim;
import dev.caravan.model.net.IpAddress;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.outline.JobOutline;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The namespaces {@code bank} and {@code shop} want the same names in Consul. */
class ServiceNamesTest {
    private static final String TERMINATING = """
            network { mode = "bridge" }
            service {
              name = "gate"
              connect {
                gateway {
                  terminating {
                    service { name = "%s" }
                  }
                }
              }
            }
            """;
    private static final Node NODE = Node.described(new NodeId("elm"))
            .name("elm")
            .datacenter("dc1")
            .address(IpAddress.of("10.0.0.1"))
            .meta(Map.of("role", "pay"))
            .nodeResources(new NodeResources(
                    new NodeResources.Cpu(1, 1),
                    new NodeResources.Memory(1),
                    new NodeResources.Disk(1),
                    List.of(),
                    1,
                    2))
            .build();
    private static final NameAdmission SHOP = writerOf("shop");
    private static final NameAdmission BANK = writerOf("bank");
    private static final NameAdmission BOTH = writerOf("*");
    private static final NameAdmission WITHOUT_ACLS = new NameAdmission(false, Access.ALL);

    private final Random random = new Random(1);
    private final Map<SpecHash, Job> specs = new HashMap<>();
    private State state = State.empty("cluster", "timeline", 0);

    @BeforeEach
    void twoNamespacesShareANode() {
        commit(draft -> {
            Ledger.found(draft);
            draft.put(Kind.NODE, NODE, Cause.NODE_REGISTRATION);
            return ClaimRules.setComplete(draft, true);
        });
        setMeta("bank", Map.of());
        setMeta("shop", Map.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pay",
                "PAY",
                "pay-sidecar-proxy",
                "Pay-Sidecar-Proxy",
                "${NOMAD_META_target}",
                "${NOMAD_JOB_NAME}"
            })
    void anotherNamespacesNameIsRefusedHoweverItIsWritten(String name) {
        submit(BANK, job("bank", "till", service("pay")));
        Submission rival = job("shop", "pay", "meta { target = \"pay\" }\n" + service(name));

        assertThatThrownBy(() -> SHOP.check(state, rival.outline(), rival.job()))
                .hasMessageContaining("\"bank\"");
        assertThatThrownBy(() -> submit(SHOP, rival))
                .hasMessageContainingAll("belongs to the namespace \"bank\"", "consul.service.pay");
        submit(BANK, job("bank", "second", service(name)));
    }

    @Test
    void aSidecarsNameIsTakenWithItsServiceAndTheBuiltInCatalogIsLeftAlone() {
        submit(BANK, job("bank", "till", service("pay-sidecar-proxy")));

        assertThatThrownBy(() -> submit(SHOP, job("shop", "cart", service("pay"))))
                .hasMessageContaining("belongs to");
        submit(SHOP, job("shop", "cart", "service {\n name = \"pay\"\n provider = \"nomad\"\n}"));
    }

    @Test
    void aTerminatingGatewayTakesTheNamesBehindIt() {
        submit(BANK, job("bank", "till", service("pay")));

        for (String linked : List.of("Pay", "*")) {
            Submission gateway = job("shop", "gate", TERMINATING.formatted(linked));
            assertThatThrownBy(() -> submit(SHOP, gateway)).hasMessageContaining("\"bank\"");
            submit(BOTH, gateway);
        }
    }

    @Test
    void consulIsNoJobsNameWithOrWithoutAcls() {
        assertThatThrownBy(() -> job("shop", "cart", service("Consul"))).hasMessageContaining("Consul's own");
        for (NameAdmission admission : List.of(BOTH, WITHOUT_ACLS)) {
            assertThatThrownBy(() -> submit(admission, job("shop", "consul", service("${NOMAD_JOB_NAME}"))))
                    .hasMessageContaining("Consul's own");
        }
    }

    @Test
    void ofTwoSubmissionsInOneCommitOnlyTheFirstGetsTheName() {
        var draft = new Draft(state, Instant.EPOCH, random);
        var _ = write(SHOP, job("shop", "cart", service("pay"))).rule().apply(draft);

        assertThatThrownBy(() ->
                        write(BANK, job("bank", "till", service("pay"))).rule().apply(draft))
                .hasMessageContaining("\"shop\"");
    }

    @Test
    void aSubmitterWhoMayWriteInBothSharesTheNameWithoutHandingItOver() {
        submit(BANK, job("bank", "till", service("pay")));
        Allocation guest = place(submit(BOTH, job("shop", "cart", service("pay"))));
        submit(BANK, job("bank", "second", service("pay")));
        stop("bank", "till", true);

        assertThat(use(guest, "pay")).isEmpty();
        assertThat(told("shop", "cart")).isEmpty();
        assertThat(told("bank", "second")).isEmpty();
        assertThatThrownBy(() -> submit(SHOP, job("shop", "cart", "count = 2\n" + service("pay"))))
                .hasMessageContaining("\"bank\"");

        Allocation smuggler = place(submit(SHOP, job("shop", "cart", service("${meta.role}"))));
        assertThat(use(smuggler, "pay")).isPresent();
        assertThat(use(guest, "pay")).isEmpty();
    }

    @Test
    void aNamespacesMetaReservesANameAndSharesIt() {
        setMeta("bank", Map.of("consul.service.pay", ""));
        Submission cart = job("shop", "cart", service("pay"));
        assertThatThrownBy(() -> submit(SHOP, cart)).hasMessageContaining("\"bank\"");
        assertThatThrownBy(() -> setMeta("shop", Map.of("consul.service.pay", "")))
                .hasMessageContaining("already");
        assertThatThrownBy(() -> setMeta("shop", Map.of("consul.service.Cart", "")))
                .hasMessageContaining("lower case");

        setMeta("bank", Map.of("consul.service.pay", "mail, shop"));
        Allocation guest = place(submit(SHOP, cart));
        assertThat(told("shop", "cart")).isEmpty();

        setMeta("bank", Map.of("consul.service.pay", "mail"));
        assertThat(use(guest, "pay")).isEmpty();
        assertThat(told("shop", "cart")).contains("takes traffic of the namespace \"bank\"");
    }

    @Test
    void aNameIsOwnedUntilItsJobIsPurgedAndItsAllocationsHaveEnded() {
        Allocation till = place(submit(BANK, job("bank", "till", service("pay"))));
        Submission cart = job("shop", "cart", service("pay"));
        for (boolean purge : List.of(false, true)) {
            stop("bank", "till", purge);
            assertThatThrownBy(() -> submit(SHOP, cart)).hasMessageContaining("\"bank\"");
        }

        commit(draft -> {
            AllocationRules.stop(draft, till, "gone", true);
            return till;
        });

        submit(SHOP, cart);
    }

    @Test
    void aNameThatOnlyTheNodeKnowsIsClaimedOrRefusedWhenItIsUsed() {
        Allocation till = place(submit(BANK, job("bank", "till", service("${meta.role}"))));
        Allocation cart = place(submit(SHOP, job("shop", "cart", service("${meta.role}"))));

        assertThat(use(till, "pay")).isEmpty();
        assertThat(use(cart, "pay").orElseThrow()).contains("belongs to the namespace \"bank\"");
        assertThat(NamesInUse.of(state, till.jobKey(), specs)).containsExactly("pay");
        assertThatThrownBy(() -> submit(SHOP, job("shop", "other", service("pay"))))
                .hasMessageContaining("\"bank\"");
    }

    @Test
    void aNameFromATemplateIsKeptWhileItsAllocationDoesNotTellIt() {
        Allocation till = place(submit(BANK, job("bank", "till", service("${FROM_A_TEMPLATE}"))));
        assertThat(use(till, "pay")).isEmpty();

        assertThat(NamesInUse.of(state, till.jobKey(), specs)).containsExactly("pay");
    }

    @Test
    void anUnusedClaimEndsUnlessItsJobHasMovedMeanwhile() {
        submit(BANK, job("bank", "till", service("pay")));
        JobOutline renamed = submit(BANK, job("bank", "till", service("till")));
        assertThat(NamesInUse.of(state, renamed.key(), specs)).containsExactly("till");
        ServiceClaim claim = NameOwners.claimsOn(state, "pay").findFirst().orElseThrow();
        long looked = state.index();
        place(renamed);

        assertThat((boolean) commit(draft -> ClaimRules.releaseUnused(draft, claim, looked)))
                .isFalse();
        commit(draft -> ClaimRules.releaseUnused(draft, claim, state.index()));

        submit(SHOP, job("shop", "cart", service("pay")));
    }

    @Test
    void aDispatcherAnswersForTheNamesThatTheDispatchBrings() {
        submit(BANK, job("bank", "till", service("pay") + service("audit")));
        Submission batch = read(
                "shop",
                "report",
                "type = \"batch\"\nparameterized { meta_optional = [\"as\"] }",
                service("audit") + service("${NOMAD_META_as}"));
        JobOutline parent = submit(BOTH, batch);
        Function<String, JobOutline> dispatch =
                name -> commit(new DispatchRequest("", Map.of("as", name), "", OptionalLong.empty(), "")
                                .of(parent, batch.job(), SHOP, Instant.EPOCH, random)
                                .rule())
                        .job();

        assertThatThrownBy(() -> dispatch.apply("pay")).hasMessageContaining("belongs to");
        assertThatThrownBy(() -> dispatch.apply("consul")).hasMessageContaining("Consul's own");
        assertThat(use(place(dispatch.apply("free")), "audit")).isEmpty();
        assertThatThrownBy(() -> submit(BANK, job("bank", "late", service("free"))))
                .hasMessageContaining("\"shop\"");
    }

    @Test
    void aLaunchAndAScaledVersionKeepWhatTheirJobWasGranted() {
        submit(BANK, job("bank", "till", service("pay")));
        Submission nightly =
                read("shop", "nightly", "type = \"batch\"\nperiodic { crons = [\"@daily\"] }", service("pay"));
        JobOutline parent = submit(BOTH, nightly);
        JobOutline launch = ChildJobs.periodic(nightly.job(), Instant.EPOCH).outline();
        Submission cart = job("shop", "cart", service("pay"));
        var scaling = new ScaleRequest("app", OptionalLong.of(3), "", false, Map.of(), 0)
                .against(submit(BOTH, cart), cart.job());

        assertThat(use(
                        place(commit(draft -> ChildRules.force(draft, parent, launch))
                                .job()),
                        "pay"))
                .isEmpty();
        assertThat(use(place(commit(scaling.rule()).job()), "pay")).isEmpty();
    }

    @Test
    void storedJobsThatShareANameRunOnAndBothAreTold() {
        submit(WITHOUT_ACLS, job("bank", "till", service("pay")));
        Submission cart = job("shop", "cart", service("${meta.role}"));
        JobOutline stored = submit(WITHOUT_ACLS, cart);
        place(stored);
        assertThat(state.table(Kind.SERVICE_CLAIM).all()).isEmpty();

        for (JobKey job : NamesInUse.candidates(state)) {
            commit(draft -> {
                ClaimRules.adopt(draft, job, NamesInUse.of(state, job, specs));
                return job;
            });
        }

        assertThat(use(place(submit(SHOP, cart)), "pay")).isEmpty();
        assertThat(told("shop", "cart")).contains("takes traffic of the namespace \"bank\"");
        assertThat(told("bank", "till")).contains("shares its traffic with a job of the namespace \"shop\"");
        setMeta("bank", Map.of("consul.service.pay", "*"));
        assertThat(told("shop", "cart") + told("bank", "till")).isEmpty();
    }

    private static NameAdmission writerOf(String namespace) {
        Policy policy = PolicyReader.read("writer", "namespace \"" + namespace + "\" { policy = \"write\" }");
        return new NameAdmission(true, Access.of(List.of(policy), null));
    }

    private static String service(String name) {
        return "service { name = \"" + name + "\" }\n";
    }

    private Submission job(String namespace, String id, String inGroup) {
        return read(namespace, id, "", inGroup);
    }

    private Submission read(String namespace, String id, String inJob, String inGroup) {
        String text = """
                job "%s" {
                  %s
                  group "app" {
                    %s
                    task "main" {
                      driver = "raw_exec"
                      config { command = "true" }
                    }
                  }
                }
                """.formatted(id, inJob, inGroup);
        Submission job = JobFile.submission(
                text.getBytes(StandardCharsets.UTF_8), List.of(), new JobContext("global", namespace));
        specs.put(job.outline().specHash(), job.job());
        return job;
    }

    private static Write<JobRules.Result> write(NameAdmission caller, Submission job) {
        return caller.claiming(job.registration(OptionalLong.empty()), job.outline(), job.job());
    }

    private JobOutline submit(NameAdmission caller, Submission job) {
        return commit(write(caller, job).rule()).job();
    }

    private void stop(String namespace, String id, boolean purge) {
        commit(draft -> JobRules.stop(draft, new JobKey(namespace, id), purge, false));
    }

    private void setMeta(String namespace, Map<String, String> meta) {
        commit(draft -> NamespaceRules.put(draft, namespace, "", meta));
    }

    private Allocation place(JobOutline job) {
        Allocation placed = Allocation.of(job, job.taskGroups().getFirst(), 0, NODE)
                .id(AllocId.random(random))
                .evalId(EvalId.random(random))
                .allocatedResources(
                        new AllocatedResources(Map.of(), new AllocatedResources.Shared(0, List.of(), List.of())))
                .build();
        return commit(draft -> {
            AllocationRules.place(draft, placed);
            return placed;
        });
    }

    private Optional<String> use(Allocation allocation, String name) {
        return commit(draft -> ClaimRules.use(draft, allocation, name));
    }

    /** Returns what {@code why} says of the job's registrations. */
    private String told(String namespace, String id) {
        return Why.of(state, state.existingJob(new JobKey(namespace, id)), Instant.EPOCH).obstacles().stream()
                .filter(it -> it.stage() == Obstacle.Stage.REGISTRATION)
                .map(Obstacle::text)
                .collect(Collectors.joining("\n"));
    }

    private <R> R commit(Function<Draft, R> rule) {
        var draft = new Draft(state, Instant.EPOCH, random);
        R result = draft.attempt(rule);
        Ledger.finish(draft).ifPresent(_ -> state = draft.state());
        return result;
    }
}
