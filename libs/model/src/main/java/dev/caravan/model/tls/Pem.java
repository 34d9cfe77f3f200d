package dev.caravan.model.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** This class turns PEM files into what the JDK's TLS takes. */
public final class Pem {
    /** A file, and the name of the setting that an error should blame. */
    public record File(String setting, Path path) {
        private byte[] read() throws GeneralSecurityException {
            try {
                return Files.readAllBytes(path);
            } catch (IOException e) {
                throw new GeneralSecurityException(setting + ": cannot read " + path, e);
            }
        }

        private List<Certificate> certificates() throws GeneralSecurityException {
            var text = new ByteArrayInputStream(read());
            try {
                var found = CertificateFactory.getInstance("X.509").generateCertificates(text);
                if (found.isEmpty()) {
                    throw new CertificateException("empty");
                }
                return List.copyOf(found);
            } catch (CertificateException e) {
                throw new GeneralSecurityException(setting + ": " + path + " holds no certificate in PEM form", e);
            }
        }
    }

    private static final char[] NO_PASSWORD = {};

    private Pem() {}

    /** @param authorities null for those of the system */
    public static TrustManagerFactory trust(@Nullable List<File> authorities) throws GeneralSecurityException {
        KeyStore store = null;
        if (authorities != null) {
            store = emptyStore();
            for (File file : authorities) {
                for (Certificate authority : file.certificates()) {
                    store.setCertificateEntry("authority-" + store.size(), authority);
                }
            }
        }
        var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory;
    }

    public static KeyManagerFactory identity(File certificate, File key) throws GeneralSecurityException {
        Certificate[] chain = certificate.certificates().toArray(Certificate[]::new);
        String pem = new String(key.read(), StandardCharsets.US_ASCII);
        KeyStore store = emptyStore();
        try {
            store.setKeyEntry("own", PemKeys.read(pem, chain[0].getPublicKey()), NO_PASSWORD, chain);
        } catch (GeneralSecurityException e) {
            throw new GeneralSecurityException(key.setting() + ": " + key.path() + ": " + e.getMessage(), e);
        }
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        try {
            store.load(null, null);
        } catch (IOException e) {
            throw new GeneralSecurityException(e);
        }
        return store;
    }
}
