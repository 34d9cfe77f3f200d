package dev.caravan.runtime.settings.edge;

import dev.caravan.model.tls.ServiceTls;
import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import jakarta.inject.Singleton;

/** This customizer makes the service's one port speak only TLS when a certificate is set. */
@Singleton
class HttpTlsCustomizer implements HttpServerOptionsCustomizer {
    private final ServiceTls tls;

    HttpTlsCustomizer(CommonSettings settings) {
        tls = ServiceTls.of(settings.tls());
    }

    @Override
    public void customizeHttpServer(HttpServerOptions options) {
        tls.identity().ifPresent(it -> options.setSsl(true).setKeyCertOptions(KeyCertOptions.wrap(it)));
        if (tls.verifyClients()) {
            options.setClientAuth(ClientAuth.REQUIRED)
                    .setTrustOptions(TrustOptions.wrap(tls.trust().orElseThrow()));
        }
    }
}
