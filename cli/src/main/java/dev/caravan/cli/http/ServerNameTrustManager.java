package dev.caravan.cli.http;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * This trust manager checks a server's certificate against a name other than the one dialled, which the JDK's client
 * cannot be told to do.
 */
final class ServerNameTrustManager extends X509ExtendedTrustManager {
    private static final Integer DNS_NAME = 2;
    private static final Integer IP_ADDRESS = 7;

    private final X509TrustManager chains;
    private final @Nullable String name;

    /** With no name, the user has turned verification off. */
    ServerNameTrustManager(X509TrustManager chains, @Nullable String name) {
        this.chains = chains;
        this.name = name;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        if (name == null) {
            return;
        }
        chains.checkServerTrusted(chain, authType);
        String wildcard = name.contains(".") ? "*" + name.substring(name.indexOf('.')) : name;
        for (List<?> entry : Objects.requireNonNullElse(chain[0].getSubjectAlternativeNames(), List.<List<?>>of())) {
            String given = String.valueOf(entry.get(1));
            if ((DNS_NAME.equals(entry.get(0)) && (given.equalsIgnoreCase(name) || given.equalsIgnoreCase(wildcard)))
                    || (IP_ADDRESS.equals(entry.get(0)) && given.equals(name))) {
                return;
            }
        }
        throw new CertificateException("the server's certificate is not for " + name);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("this is a client");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return chains.getAcceptedIssuers();
    }
}
