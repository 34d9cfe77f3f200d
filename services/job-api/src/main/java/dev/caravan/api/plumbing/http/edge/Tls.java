package dev.caravan.api.plumbing.http.edge;

import dev.caravan.api.config.edge.Settings;
import dev.caravan.model.tls.ServiceTls;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import jakarta.inject.Singleton;

/** How job-api calls the agents and schedulers whose URLs say {@code https}. */
@Singleton
public class Tls {
    private final ServiceTls tls;

    Tls(Settings settings) {
        this.tls = ServiceTls.of(settings.tls());
    }

    public HttpClientOptions calling(HttpClientOptions options) {
        tls.identity().ifPresent(it -> options.setKeyCertOptions(KeyCertOptions.wrap(it)));
        tls.trust().ifPresent(it -> options.setTrustOptions(TrustOptions.wrap(it)));
        return options;
    }
}
