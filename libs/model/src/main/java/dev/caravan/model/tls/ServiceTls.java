package dev.caravan.model.tls;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Service TLS is a service's certificate and the authority that it trusts, read and checked. Either may be absent. */
public record ServiceTls(
        Optional<KeyManagerFactory> identity, Optional<TrustManagerFactory> trust, boolean verifyClients) {

    public static final ServiceTls NONE = new ServiceTls(Optional.empty(), Optional.empty(), false);

    /** Throws {@link IllegalArgumentException}, naming the setting that is at fault. */
    public static ServiceTls of(TlsSettings settings) {
        Optional<Pem.File> authority = file("ca-file", settings.caFile());
        Optional<Pem.File> certificate = file("cert-file", settings.certFile());
        Optional<Pem.File> key = file("key-file", settings.keyFile());
        boolean verifyClients = settings.verifyClients().orElse(false);
        if (certificate.isPresent() != key.isPresent()) {
            throw new IllegalArgumentException("caravan.tls.cert-file and caravan.tls.key-file must be set together");
        }
        if (verifyClients && (certificate.isEmpty() || authority.isEmpty())) {
            throw new IllegalArgumentException(
                    "caravan.tls.verify-clients needs caravan.tls.cert-file and caravan.tls.ca-file");
        }
        try {
            return new ServiceTls(
                    certificate.isEmpty()
                            ? Optional.empty()
                            : Optional.of(Pem.identity(certificate.get(), key.orElseThrow())),
                    authority.isEmpty() ? Optional.empty() : Optional.of(Pem.trust(List.of(authority.get()))),
                    verifyClients);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** What the service's own port speaks. */
    public String scheme() {
        return identity.isPresent() ? "https" : "http";
    }

    /** For calling another service. */
    public SSLContext context() {
        try {
            if (identity.isEmpty() && trust.isEmpty()) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    identity.map(KeyManagerFactory::getKeyManagers).orElse(null),
                    trust.map(TrustManagerFactory::getTrustManagers).orElse(null),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    private static Optional<Pem.File> file(String name, Optional<Path> path) {
        return path.map(it -> new Pem.File("caravan.tls." + name, it));
    }
}
