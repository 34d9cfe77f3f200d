package dev.caravan.cli.http;

import dev.caravan.cli.failure.CommandFailure;
import dev.caravan.model.tls.Pem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * This record sets TLS up as Nomad's and Consul's own commands do, from the variables {@code CACERT}, {@code CAPATH},
 * {@code CLIENT_CERT}, {@code CLIENT_KEY} and {@code TLS_SERVER_NAME} after a prefix.
 */
public record ClientTls(Map<String, String> environment, String prefix, boolean verify) {
    public static final ClientTls DEFAULT = new ClientTls(Map.of(), "", true);

    SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity(), trust(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new CommandFailure(e.getMessage() + ".", e);
        }
    }

    /** The environment is left out, because it may hold tokens. */
    @Override
    public String toString() {
        return "Tls[" + prefix + "]";
    }

    private String setting(String name) {
        return environment.getOrDefault(prefix + name, "");
    }

    private TrustManager[] trust() throws GeneralSecurityException {
        TrustManager[] usual = Pem.trust(authorities()).getTrustManagers();
        if (verify && setting("TLS_SERVER_NAME").isEmpty()) {
            return usual;
        }
        var chains = (X509TrustManager) usual[0];
        return new TrustManager[] {new ServerNameTrustManager(chains, verify ? setting("TLS_SERVER_NAME") : null)};
    }

    private @Nullable List<Pem.File> authorities() {
        if (!setting("CACERT").isEmpty()) {
            return List.of(file("CACERT"));
        }
        if (setting("CAPATH").isEmpty()) {
            return null;
        }
        try (Stream<Path> files = Files.list(Path.of(setting("CAPATH")))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> new Pem.File(prefix + "CAPATH", file))
                    .toList();
        } catch (IOException e) {
            throw new CommandFailure(prefix + "CAPATH: cannot list " + setting("CAPATH") + ".", e);
        }
    }

    private KeyManager[] identity() throws GeneralSecurityException {
        if (setting("CLIENT_CERT").isEmpty() != setting("CLIENT_KEY").isEmpty()) {
            throw new CommandFailure("set both " + prefix + "CLIENT_CERT and " + prefix + "CLIENT_KEY, or neither.");
        }
        return setting("CLIENT_CERT").isEmpty()
                ? new KeyManager[0]
                : Pem.identity(file("CLIENT_CERT"), file("CLIENT_KEY")).getKeyManagers();
    }

    private Pem.File file(String name) {
        return new Pem.File(prefix + name, Path.of(setting(name)));
    }
}
