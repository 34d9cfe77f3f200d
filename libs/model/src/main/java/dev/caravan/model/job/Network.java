package dev.caravan.model.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.NotInHcl;
import dev.caravan.model.job.declare.Tristate;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code network} block describes a group's network. An empty {@code mode} means host; others are bridge, none and
 * cni/NAME.
 */
@RecordBuilder
public record Network(
        String mode,
        String hostname,
        @NotInHcl List<Port> reservedPorts,
        @Hcl("port") List<Port> dynamicPorts,
        @Nullable Dns dns,
        @Nullable Cni cni,
        String device,
        @JsonProperty("CIDR") String cidr,
        String ip,
        @Hcl("mbits") @Tristate int mBits) {
    /** The static ports, then the dynamic ones. */
    public List<Port> ports() {
        return Stream.concat(reservedPorts.stream(), dynamicPorts.stream()).toList();
    }
}
