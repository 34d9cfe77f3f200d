package dev.caravan.workload;

import static dev.caravan.workload.Samples.check;
import static dev.caravan.workload.Samples.group;
import static dev.caravan.workload.Samples.service;
import static dev.caravan.workload.Samples.task;
import static dev.caravan.workload.Samples.with;
import static dev.caravan.workload.Samples.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.id.CheckKey;
import dev.caravan.model.job.AddressMode;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckType;
import dev.caravan.model.job.OnUpdate;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Weights;
import dev.caravan.model.outline.DeclaredCheck;
import dev.caravan.workload.address.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    private static final Check TCP = check(CheckType.TCP);

    @Test
    void aServiceIsDueExactlyWhileItsOwnerServesAndItsAllocationLives() {
        Workload both = workload(group(task(service("of-task", "")), service("of-group", "")));

        assertThat(names(both)).containsExactly("of-group", "of-task");
        assertThat(names(with(both, it -> it.withGroupServing(false)))).containsExactly("of-task");
        assertThat(names(both.withStatus(Map.of(), null))).containsExactly("of-group");
        assertThat(names(with(both, it -> it.withDesiredStatus(DesiredStatus.STOP))))
                .isEmpty();
        assertThat(names(with(both, it -> it.withClientStatus(ClientStatus.LOST))))
                .isEmpty();
    }

    @Test
    void servicesWhoseReferencesTogetherMakeTooMuchTextSaySo() {
        Service large = service("shop", "").withTags(List.of("${NOMAD_META_big}"));
        TaskGroup group =
                group(task(large, large, large), service("of-group", "")).withMeta(Map.of("big", "x".repeat(100_000)));

        Resolution resolved = workload(group).registrations();

        assertThat(resolved.services()).extracting(Registration::name).containsExactly("of-group");
        assertThat(resolved.unresolved()).hasSize(3).allMatch(it -> it.reason().contains("limit of 256 KiB"));
    }

    @Test
    void resultsAreMatchedByKeysThatInterpolationDoesNotTouch() {
        Service service = service("${NOMAD_JOB_NAME}", "http", TCP.withName("${NOMAD_TASK_NAME} ready"), TCP, TCP);
        TaskGroup group = group(task(service, service), service);
        Resolution resolved = workload(group).registrations();

        assertThat(resolved.services()).extracting(Registration::name).containsOnly("shop");
        assertThat(resolved.services()).extracting(Registration::id).hasSize(3).doesNotHaveDuplicates();
        assertThat(resolved.checks()).extracting(ResolvedCheck::name).contains("main ready");
        assertThat(resolved.checks().stream().map(ResolvedCheck::key))
                .hasSize(9)
                .doesNotHaveDuplicates()
                .isEqualTo(keys(group));
    }

    @Test
    void aCheckKeepsItsKeyUntilItsProbeChanges() {
        Service service = service("shop", "http", TCP);
        List<CheckKey> keys = keys(group(task(), service));

        assertThat(keys(group(task(), service.withTags(List.of("new")), service("other", ""))))
                .isEqualTo(keys);
        assertThat(keys(group(task(), service("shop", "http", TCP.withOnUpdate(OnUpdate.IGNORE)))))
                .isEqualTo(keys);
        assertThat(keys(group(task(), service("shop", "http", TCP.withTimeout(Duration.ofSeconds(3))))))
                .isNotEqualTo(keys);
    }

    @Test
    void aCanaryWearsItsOwnTagsAndMetaWhereItHasAny() {
        Service service = service("shop", "")
                .withTags(List.of("live"))
                .withCanaryTags(List.of("canary-${NOMAD_ALLOC_INDEX}"))
                .withMeta(Map.of("k", "v"));
        Workload canary =
                with(workload(group(task(), service)), it -> it.withDeploymentStatus(DeploymentStatus.unjudged(true)));

        Registration registration = canary.registrations().services().getFirst();

        assertThat(registration.tags()).containsExactly("canary-3");
        assertThat(registration.meta()).isEqualTo(Map.of("k", "v"));
        assertThat(registration.id()).isEqualTo(only(service).id());
        assertThat(registration.id().allocation()).contains(canary.allocation().id());
    }

    @Test
    void checksFollowAnExplicitAddressAndEscapeTheirPath() {
        Registration registration =
                only(service("shop", "http", check(CheckType.HTTP).withPath("a b/%2F?q=é&100%"))
                        .withAddress("2001:db8::5")
                        .withTaggedAddresses(Map.of("wan", "shop.example.test:443", "lan", "${NOMAD_IP_http}")));

        assertThat(((Probe.Http) registration.checks().getFirst().probe()).url())
                .hasToString("http://[2001:db8::5]:23456/a%20b/%2F?q=%C3%A9&100%25");
        assertThat(registration.taggedAddresses().values())
                .extracting(Endpoint::authority)
                .containsExactly("10.0.0.1:23456", "shop.example.test:443");
    }

    @Test
    void aScriptIsLeftForTheAgentToInterpolate() {
        Check script =
                check(CheckType.SCRIPT).withCommand("${NOMAD_TASK_DIR}/probe").withArgs(List.of("-q"));

        assertThat(only(service("shop", "", script)).checks().getFirst().probe())
                .isEqualTo(new Probe.Script("main", List.of("${NOMAD_TASK_DIR}/probe", "-q"), Duration.ofSeconds(42)));
    }

    @Test
    void aScriptsTaskMayBeNamedByAVariable() {
        Check script = check(CheckType.SCRIPT).withCommand("probe").withTaskName("${NOMAD_META_runner}");
        TaskGroup group = group(task(), service("shop", "", script)).withMeta(Map.of("runner", "main"));

        assertThat(workload(group).groupServices().checks())
                .extracting(ResolvedCheck::probe)
                .containsExactly(new Probe.Script("main", List.of("probe"), Duration.ofSeconds(42)));
    }

    @Test
    void whatOnlyShowsAfterInterpolationNamesTheSettingAndSparesOtherServices() {
        Map.of(
                        "name refers to a variable", service("${meta.missing}", ""),
                        "name must be", service("${NOMAD_ALLOC_NAME}", ""),
                        "port \"r1\"", service("shop", "${meta.rack}"),
                        "check \"up\": port \"r1\"", service("shop", "http", TCP.withPortLabel("${meta.rack}")),
                        "address \"${meta.missing}\"", service("shop", "").withAddress("${meta.missing}"),
                        "tagged_addresses.wan",
                                service("shop", "").withTaggedAddresses(Map.of("wan", "${meta.missing}")),
                        "meta key \"shop.app[3]\"", service("shop", "").withMeta(Map.of("${NOMAD_ALLOC_NAME}", "")))
                .forEach((reason, service) -> {
                    TaskGroup group = group(task(), service, service("fine", ""));
                    assertThat(ServiceRules.problems(group, null, service)).isEmpty();
                    assertThat(names(workload(group))).containsExactly("fine");
                    assertThat(workload(group).groupServices().unresolved())
                            .singleElement()
                            .satisfies(it -> assertThat(it.message()).contains(reason, it.service()));
                });
    }

    @Test
    void whatCouldNeverBeRegisteredShowsAtSubmission() {
        Service fine = service("shop", "http");
        Map.of(
                        service("a_b", ""), "name",
                        service("shop", "https"), "port",
                        service("shop", "", TCP), "port",
                        fine.withAddressMode(AddressMode.DRIVER), "address_mode",
                        fine.withAddressMode(AddressMode.ALLOC), "address_mode",
                        fine.withAddress("0.0.0.0"), "address",
                        fine.withMeta(Map.of("a.b", "")), "meta",
                        fine.withMeta(Map.of("long", "é".repeat(257))), "meta",
                        fine.withCanaryMeta(Map.of("consul-x", "")), "canary_meta",
                        fine.withWeights(new Weights(0, 1)), "weights")
                .forEach((service, setting) -> assertThat(ServiceRules.problems(group(task(), service), null, service))
                        .extracting(ServiceRules.Problem::setting)
                        .containsExactly(setting));
        assertThat(ServiceRules.problems(group(task()), task(), fine.withAddressMode(AddressMode.DRIVER)))
                .isEmpty();
    }

    private static Registration only(Service service) {
        return workload(group(task(), service)).registrations().services().getFirst();
    }

    private static List<String> names(Workload workload) {
        return workload.registrations().services().stream()
                .map(Registration::name)
                .toList();
    }

    private static List<CheckKey> keys(TaskGroup group) {
        return DeclaredChecks.of(group).stream().map(DeclaredCheck::key).toList();
    }
}
