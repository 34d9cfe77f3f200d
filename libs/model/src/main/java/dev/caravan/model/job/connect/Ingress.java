package dev.caravan.model.job.connect;

import dev.caravan.model.job.declare.Hcl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ingress is a gateway into the mesh. */
public record Ingress(
        @Nullable GatewayTls tls, @Hcl("listener") List<IngressListener> listeners) {}
