package dev.caravan.scheduler.placement;

import com.google.re2j.Pattern;
import dev.caravan.model.mesh.MeshNeeds;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Eligibility;
import dev.caravan.model.node.HostVolume;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeStatus;
import dev.caravan.scheduler.constraints.Condition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules that look at a node's description alone. */
final class NodeFilter {
    private final Requirements wanted;
    private final List<Pattern> datacenters;
    private final Map<String, Boolean> datacenterMatches = new HashMap<>();
    private final List<Condition> conditions;

    NodeFilter(Requirements wanted) {
        this.wanted = wanted;
        datacenters = wanted.datacenters().stream().map(NodeFilter::glob).toList();
        conditions = wanted.constraints().stream()
                .map(each -> new Condition(each.lTarget(), each.operand(), each.rTarget()))
                .toList();
    }

    private static Pattern glob(String text) {
        return Pattern.compile(
                Arrays.stream(text.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
    }

    /** Why the node takes no new allocation of the group, or null. */
    @Nullable
    Refusal refusal(Node node) {
        Refusal refusal = scope(node);
        if (refusal == null) {
            refusal = availability(node);
        }
        if (refusal == null) {
            refusal = constraints(node);
        }
        return refusal == null ? abilities(node) : refusal;
    }

    /** Whether an allocation that runs there already may stay. A passing fault of the node is no reason to move it. */
    boolean tolerates(Node node) {
        return scope(node) == null && constraints(node) == null && consul(node) == null;
    }

    boolean isInPool(Node node) {
        return NodePool.includes(wanted.pool(), node);
    }

    private @Nullable Refusal scope(Node node) {
        if (!isInPool(node)) {
            return new Refusal.OtherPool(wanted.pool());
        }
        boolean matches = datacenterMatches.computeIfAbsent(
                node.datacenter(), name -> datacenters.stream().anyMatch(glob -> glob.matches(name)));
        return matches ? null : new Refusal.OtherDatacenter(wanted.datacenters());
    }

    private static @Nullable Refusal availability(Node node) {
        if (node.status() != NodeStatus.READY) {
            return new Refusal.NotReady(node.status());
        }
        if (node.drainStrategy() != null) {
            return new Refusal.Draining();
        }
        return node.schedulingEligibility() == Eligibility.ELIGIBLE ? null : new Refusal.Ineligible();
    }

    private @Nullable Refusal constraints(Node node) {
        for (Condition condition : conditions) {
            if (!condition.holds(node)) {
                return new Refusal.ConstraintUnmet(condition.toString());
            }
        }
        return null;
    }

    private @Nullable Refusal abilities(Node node) {
        for (String driver : wanted.drivers()) {
            DriverInfo info = node.drivers().get(driver);
            if (info == null || !info.detected() || !info.healthy()) {
                return new Refusal.DriverMissing(driver, info == null ? "" : info.healthDescription());
            }
        }
        for (String mode : wanted.networkModes()) {
            if (node.nodeResources().nodeNetworks().stream()
                    .noneMatch(network -> network.mode().equals(mode))) {
                return new Refusal.NetworkModeMissing(mode);
            }
        }
        Refusal refusal = volumes(node);
        if (refusal == null) {
            refusal = consul(node);
        }
        return refusal == null ? integrations(node) : refusal;
    }

    private @Nullable Refusal volumes(Node node) {
        for (Requirements.Volume volume : wanted.volumes()) {
            HostVolume offered = node.hostVolumes().get(volume.source());
            if (volume.csi()) {
                return new Refusal.CsiVolume(volume.source());
            }
            if (offered == null) {
                return new Refusal.VolumeMissing(volume.source());
            }
            if (offered.readOnly() && volume.writes()) {
                return new Refusal.VolumeReadOnly(volume.source());
            }
        }
        return null;
    }

    private @Nullable Refusal integrations(Node node) {
        if (wanted.usesVault() && !node.attributes().containsKey("vault.configured")) {
            return new Refusal.VaultMissing();
        }
        MeshNeeds mesh = wanted.mesh();
        return mesh == null
                ? null
                : mesh.unmetBy(node.attributes()).map(Refusal.MeshUnmet::new).orElse(null);
    }

    private @Nullable Refusal consul(Node node) {
        return wanted.usesConsul() && node.consul() == null ? new Refusal.ConsulMissing() : null;
    }
}
