package dev.caravan.model.tls;

import java.nio.file.Path;
import java.util.Optional;

/** TLS settings are those under {@code caravan.tls}, which every service has. {@link ServiceTls} puts them to use. */
public interface TlsSettings {
    /** The authority of the other services' certificates. Without it, those that the system trusts. */
    Optional<Path> caFile();

    /** With it, the service's port speaks only TLS. It is also shown to the services that this one calls. */
    Optional<Path> certFile();

    Optional<Path> keyFile();

    /** Whether the service's port demands a certificate from that authority. */
    Optional<Boolean> verifyClients();
}
