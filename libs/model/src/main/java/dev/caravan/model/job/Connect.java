package dev.caravan.model.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.declare.Hcl;
import org.jspecify.annotations.Nullable;

/** A {@code connect} block gives a service's place in Consul's service mesh. */
public record Connect(
        @Hcl("native") @JsonProperty("Native") boolean connectNative,
        @Nullable Gateway gateway,
        @Nullable SidecarService sidecarService,
        @Nullable SidecarTask sidecarTask) {}
