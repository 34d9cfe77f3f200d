package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.config.edge.JobApiConfig;
import dev.caravan.model.tls.ServiceTls;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import jakarta.inject.Singleton;

/** This class sets up TLS for job-api's calls to agents and schedulers whose URLs say {@code https}. */
@Singleton
public class OutgoingTls {
    private final ServiceTls tls;

    OutgoingTls(JobApiConfig settings) {
        this.tls = ServiceTls.of(settings.tls());
    }

    public HttpClientOptions calling(HttpClientOptions options) {
        tls.identity().ifPresent(it -> options.setKeyCertOptions(KeyCertOptions.wrap(it)));
        tls.trust().ifPresent(it -> options.setTrustOptions(TrustOptions.wrap(it)));
        return options;
    }
}
