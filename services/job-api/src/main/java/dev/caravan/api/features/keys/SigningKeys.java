package dev.caravan.api.features.keys;

import dev.caravan.model.keys.Sealed;
import dev.caravan.model.keys.SigningKey;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.UUID;

/** This class makes and decrypts the key pairs that sign workload identities. */
public final class SigningKeys {
    /** A key pair that is not stored yet. */
    public record Fresh(String id, String publicKey, Sealed privateKey) {}

    private static final int BITS = 2048;

    private SigningKeys() {}

    /** Making a key pair takes up to a second. */
    public static Fresh generate(Keyring keyring) {
        try {
            var generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(BITS);
            KeyPair pair = generator.generateKeyPair();
            String id = UUID.randomUUID().toString();
            return new Fresh(
                    id,
                    Base64.getEncoder().encodeToString(pair.getPublic().getEncoded()),
                    keyring.seal(pair.getPrivate().getEncoded(), subject(id)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has RSA", e);
        }
    }

    public static RSAPublicKey publicKey(SigningKey key) {
        try {
            return (RSAPublicKey) KeyFactory.getInstance("RSA")
                    .generatePublic(new X509EncodedKeySpec(Base64.getDecoder().decode(key.publicKey())));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(subject(key.id()) + " is damaged", e);
        }
    }

    public static PrivateKey privateKey(SigningKey key, Keyring keyring) {
        try {
            return KeyFactory.getInstance("RSA")
                    .generatePrivate(new PKCS8EncodedKeySpec(keyring.open(key.privateKey(), subject(key.id()))));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(subject(key.id()) + " is damaged", e);
        }
    }

    private static String subject(String id) {
        return "signing key " + id;
    }
}
