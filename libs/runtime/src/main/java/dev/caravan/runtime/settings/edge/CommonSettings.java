package dev.caravan.runtime.settings.edge;

import dev.caravan.model.tls.TlsSettings;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.net.URI;
import java.util.Optional;

/** Every service takes these common settings, so that one file or environment can serve them all. */
@ConfigMapping(prefix = "caravan")
public interface CommonSettings {
    @WithDefault("http://127.0.0.1:4646")
    URI apiUrl();

    /** The cluster's token opens job-api's internal views, and seals Kafka records. */
    Optional<String> token();

    TlsSettings tls();

    @WithName("kafka.topic-prefix")
    Optional<String> topicPrefix();

    /** Traces go to this OTLP/HTTP receiver, such as {@code http://collector:4318/v1/traces}. */
    @WithName("tracing.endpoint")
    Optional<URI> tracingEndpoint();
}
