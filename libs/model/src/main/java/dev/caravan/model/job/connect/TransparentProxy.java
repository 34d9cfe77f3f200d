package dev.caravan.model.job.connect;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** A transparent proxy sends a group's traffic through its proxy. */
public record TransparentProxy(
        @JsonProperty("UID") String uid,
        int outboundPort,
        List<String> excludeInboundPorts,
        List<Integer> excludeOutboundPorts,
        @JsonProperty("ExcludeOutboundCIDRs") List<String> excludeOutboundCidrs,
        @JsonProperty("ExcludeUIDs") List<String> excludeUids,
        boolean noDns) {}
