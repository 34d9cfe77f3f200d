package dev.caravan.api.features.identity;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.RSAKey;
import dev.caravan.api.features.keys.SigningKeys;
import dev.caravan.ledger.state.State;
import dev.caravan.model.keys.SigningKey;
import dev.caravan.model.kind.Kind;
import java.util.List;
import java.util.Map;

/** The well-known documents are those from which Vault and others learn to verify workload identities. */
public final class WellKnown {
    private WellKnown() {}

    public static Map<String, Object> keySet(State state) {
        return new JWKSet(
                        state.table(Kind.SIGNING_KEY).all().map(WellKnown::key).toList())
                .toJSONObject();
    }

    public static Map<String, Object> discovery(String issuer) {
        return Map.of(
                "issuer", issuer,
                "jwks_uri", issuer.replaceFirst("/$", "") + "/.well-known/jwks.json",
                "id_token_signing_alg_values_supported", List.of(Jwt.ALGORITHM.getName()),
                "response_types_supported", List.of("code"),
                "subject_types_supported", List.of("public"));
    }

    private static JWK key(SigningKey key) {
        return new RSAKey.Builder(SigningKeys.publicKey(key))
                .keyID(key.id())
                .keyUse(KeyUse.SIGNATURE)
                .algorithm(Jwt.ALGORITHM)
                .build();
    }
}
