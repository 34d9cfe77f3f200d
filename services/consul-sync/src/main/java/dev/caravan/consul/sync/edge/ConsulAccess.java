package dev.caravan.consul.sync.edge;

import dev.caravan.model.json.Digest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.ext.consul.ConsulClientOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * Consul access holds the token and certificates that Consul agents ask for. TLS is used with those whose URL is {@code
 * https}.
 *
 * @param token empty for none
 * @param caFile empty to trust what the JVM trusts
 */
record ConsulAccess(String token, Optional<Path> caFile, Optional<ClientCertificate> certificate) {
    record ClientCertificate(Path certFile, Path keyFile) {}

    /** @param connections the most that a client with these options opens */
    ConsulClientOptions options(URI url, int connections) {
        boolean tls = "https".equals(url.getScheme());
        String host = Objects.requireNonNullElse(url.getHost(), "").replaceAll("^\\[|]$", "");
        int port = url.getPort() > 0 ? url.getPort() : (tls ? 443 : 80);
        var options = new ConsulClientOptions().setHost(host).setPort(port);
        options.setSsl(tls).setMaxPoolSize(connections).setConnectTimeout(2000).setFollowRedirects(false);
        if (!token.isEmpty()) {
            options.setAclToken(token);
        }
        caFile.ifPresent(file -> options.setTrustOptions(new PemTrustOptions().addCertPath(file.toString())));
        certificate.ifPresent(files -> options.setKeyCertOptions(new PemKeyCertOptions()
                .setCertPath(files.certFile().toString())
                .setKeyPath(files.keyFile().toString())));
        return options;
    }

    /** Returns a digest that tells tokens apart, and is far too short to tell anything else. */
    String credential() {
        return token.isEmpty() ? "" : Digest.ofValue(token).substring(0, 8);
    }

    String withoutSecret(String text) {
        return token.isEmpty() ? text : text.replace(token, "[token]");
    }

    @Override
    public String toString() {
        return "ConsulAccess[caFile=" + caFile + ", certificate=" + certificate + "]";
    }
}
