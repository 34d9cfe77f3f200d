package dev.caravan.api.features.identity;

import dev.caravan.model.json.Json;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Compact JSON Web Signatures with RS256, which every verifier knows. A token's header never chooses the algorithm. */
final class Jwt {
    static final String ALGORITHM = "RS256";

    private static final String JDK_ALGORITHM = "SHA256withRSA";
    private static final int LONGEST = 16 * 1024;

    private Jwt() {}

    static String sign(Claims claims, String keyId, PrivateKey key) {
        var header = new TreeMap<>(Map.of("alg", ALGORITHM, "kid", keyId, "typ", "JWT"));
        String signed = encode(Json.bytes(header)) + "." + encode(Json.bytes(claims));
        try {
            var signer = Signature.getInstance(JDK_ALGORITHM);
            signer.initSign(key);
            signer.update(signed.getBytes(StandardCharsets.US_ASCII));
            return signed + "." + encode(signer.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK signs with RSA", e);
        }
    }

    /** The claims, if the key that the token names has signed them. */
    static Optional<Claims> verified(String token, Function<String, Optional<PublicKey>> keys) {
        String[] parts = token.length() > LONGEST ? new String[0] : token.split("\\.", -1);
        if (parts.length != 3) {
            return Optional.empty();
        }
        try {
            Optional<PublicKey> key = keys.apply(
                    String.valueOf(Json.read(decode(parts[0]), Map.class).get("kid")));
            if (key.isEmpty()) {
                return Optional.empty();
            }
            var verifier = Signature.getInstance(JDK_ALGORITHM);
            verifier.initVerify(key.get());
            verifier.update((parts[0] + "." + parts[1]).getBytes(StandardCharsets.US_ASCII));
            return verifier.verify(decode(parts[2]))
                    ? Optional.of(Json.read(decode(parts[1]), Claims.class))
                    : Optional.empty();
        } catch (GeneralSecurityException | IllegalArgumentException | UncheckedIOException malformed) {
            return Optional.empty();
        }
    }

    static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static byte[] decode(String part) {
        return Base64.getUrlDecoder().decode(part);
    }
}
