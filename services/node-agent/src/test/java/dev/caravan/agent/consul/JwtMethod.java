package dev.caravan.agent.consul;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.agent.mesh.TestConsul;
import dev.caravan.events.internal.IdentityRequest;
import dev.caravan.model.json.Json;
import dev.caravan.model.tls.ServiceTls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A key that signs identities, and the adapter through which a real Consul comes to trust it. */
final class JwtMethod implements AutoCloseable {
    private final KeyPair key = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    private final HttpServer keys = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Process process;
    private final ConsulAgentClient adapter;

    JwtMethod(URI consul) throws IOException, GeneralSecurityException {
        var publicKey = (RSAPublicKey) key.getPublic();
        byte[] set = Json.bytes(Map.of(
                "keys",
                List.of(Map.of(
                        "n", base64(publicKey.getModulus().toByteArray()),
                        "e", base64(publicKey.getPublicExponent().toByteArray())))));
        keys.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, set.length);
            exchange.getResponseBody().write(set);
            exchange.close();
        });
        keys.start();
        process = new ProcessBuilder("../../e2e/consul-jwt-adapter", "--consul", consul.toString()).start();
        adapter = new ConsulAgentClient(
                URI.create(process.inputReader().readLine()), TestConsul.MASTER_TOKEN, ServiceTls.NONE.context());
    }

    /** Makes an auth method that binds nothing. */
    void create(String method) throws IOException, InterruptedException {
        adapter.put(
                "/v1/acl/auth-method",
                Map.of(
                        "Name",
                        method,
                        "Type",
                        "jwt",
                        "Config",
                        Map.of(
                                "JWKSURL",
                                        "http://127.0.0.1:" + keys.getAddress().getPort(),
                                "JWTSupportedAlgs", List.of("RS256"),
                                "BoundAudiences", List.of("consul.io"),
                                "ClaimMappings", Map.of("nomad_namespace", "nomad_namespace"))));
    }

    void bindRoles(String method) throws IOException, InterruptedException {
        adapter.put(
                "/v1/acl/binding-rule",
                Map.of("AuthMethod", method, "BindType", "role", "BindName", "${value.nomad_namespace}"));
    }

    IdentityRequest.Signed sign(String audience) throws IOException {
        String signed = base64(Json.bytes(Map.of("alg", "RS256"))) + "."
                + base64(Json.bytes(Map.of("aud", audience, "nomad_namespace", "default")));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(key.getPrivate());
            signature.update(signed.getBytes(StandardCharsets.US_ASCII));
            return new IdentityRequest.Signed(signed + "." + base64(signature.sign()), 0);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        adapter.close();
        process.destroyForcibly().onExit().join();
        keys.stop(0);
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
