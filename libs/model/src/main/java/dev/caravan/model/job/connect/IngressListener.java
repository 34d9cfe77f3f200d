package dev.caravan.model.job.connect;

import dev.caravan.model.format.Default;
import dev.caravan.model.job.declare.Hcl;
import dev.caravan.model.job.declare.Range;
import java.util.List;

/** An ingress listener is a port of an ingress gateway. */
public record IngressListener(
        @Range(max = 65_535) int port,
        @Default("tcp") String protocol,
        @Hcl("service") List<IngressService> services) {}
