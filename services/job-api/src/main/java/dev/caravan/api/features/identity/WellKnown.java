package dev.caravan.api.features.identity;

import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.ledger.state.State;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Kind;
import java.math.BigInteger;
import java.security.interfaces.RSAPublicKey;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The documents from which Vault and others learn to verify workload identities. */
public final class WellKnown {
    private WellKnown() {}

    public static Map<String, Object> keySet(State state) {
        return Map.of(
                "keys", state.table(Kind.SIGNING_KEY).all().map(WellKnown::key).toList());
    }

    public static Map<String, Object> discovery(String issuer) {
        return Map.of(
                "issuer", issuer,
                "jwks_uri", issuer.replaceFirst("/$", "") + "/.well-known/jwks.json",
                "id_token_signing_alg_values_supported", List.of(Jwt.ALGORITHM),
                "response_types_supported", List.of("code"),
                "subject_types_supported", List.of("public"));
    }

    private static Map<String, String> key(SigningKey key) {
        RSAPublicKey rsa = SigningKeys.publicKey(key);
        return Map.of(
                "kid",
                key.id(),
                "use",
                "sig",
                "kty",
                "RSA",
                "alg",
                Jwt.ALGORITHM,
                "n",
                unsigned(rsa.getModulus()),
                "e",
                unsigned(rsa.getPublicExponent()));
    }

    private static String unsigned(BigInteger number) {
        byte[] bytes = number.toByteArray();
        return Jwt.encode(bytes[0] == 0 ? Arrays.copyOfRange(bytes, 1, bytes.length) : bytes);
    }
}
