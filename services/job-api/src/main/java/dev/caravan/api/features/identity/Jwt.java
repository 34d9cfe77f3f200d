package dev.caravan.api.features.identity;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import dev.caravan.model.json.Json;
import java.security.PrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.text.ParseException;
import java.util.Optional;
import java.util.function.Function;

/** A JWT carries a workload's claims, signed with RS256, which every verifier knows. No other algorithm is accepted. */
final class Jwt {
    static final JWSAlgorithm ALGORITHM = JWSAlgorithm.RS256;

    private static final int LONGEST = 16 * 1024;

    private Jwt() {}

    static String sign(Claims claims, String keyId, PrivateKey key) {
        var token = new JWSObject(
                new JWSHeader.Builder(ALGORITHM)
                        .keyID(keyId)
                        .type(JOSEObjectType.JWT)
                        .build(),
                new Payload(Json.bytes(claims)));
        try {
            token.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("signing key " + keyId + " cannot sign", e);
        }
        return token.serialize();
    }

    /** The claims, if the key that the token names has signed them. */
    static Optional<Claims> verified(String text, Function<String, Optional<RSAPublicKey>> keys) {
        if (text.length() > LONGEST) {
            return Optional.empty();
        }
        try {
            JWSObject token = JWSObject.parse(text);
            Optional<RSAPublicKey> key = Optional.of(token.getHeader())
                    .filter(header -> header.getAlgorithm().equals(ALGORITHM))
                    .map(JWSHeader::getKeyID)
                    .flatMap(keys);
            return key.isPresent() && token.verify(new RSASSAVerifier(key.get()))
                    ? Optional.of(Json.read(token.getPayload().toBytes(), Claims.class))
                    : Optional.empty();
        } catch (ParseException | JOSEException | RuntimeException malformed) {
            // The parser throws unchecked exceptions too, as for a header that is JSON's null.
            return Optional.empty();
        }
    }
}
