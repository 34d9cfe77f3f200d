package dev.caravan.agent.docker;

import dev.caravan.model.json.Json;
import java.util.Base64;
import java.util.Map;

/** Registry credentials are what a registry is shown for a pull. */
record RegistryCredentials(String username, String password, String identityToken, String email, String server) {
    static final RegistryCredentials NONE = new RegistryCredentials("", "", "", "", "");

    boolean isEmpty() {
        return username.isEmpty() && password.isEmpty() && identityToken.isEmpty();
    }

    Map<String, String> headers() {
        var fields = Map.of(
                "username", username,
                "password", password,
                "identitytoken", identityToken,
                "email", email,
                "serveraddress", server);
        return isEmpty()
                ? Map.of()
                : Map.of("X-Registry-Auth", Base64.getUrlEncoder().encodeToString(Json.bytes(fields)));
    }

    @Override
    public String toString() {
        return "Credentials[" + server + "]";
    }
}
