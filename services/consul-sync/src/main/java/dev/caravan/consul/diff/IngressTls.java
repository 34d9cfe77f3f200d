package dev.caravan.consul.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * This class moves an ingress service's TLS settings to where Consul has them. A service there can have only a certificate
 * of its own, chosen by the host that a client names. All else belongs to its listener.
 */
final class IngressTls {
    private IngressTls() {}

    static void moveToListeners(ObjectNode entry) {
        for (JsonNode listener : entry.path("Listeners")) {
            boolean byHost = !listener.path("Protocol").asText().equals("tcp");
            for (JsonNode service : listener.path("Services")) {
                if (service.path("TLS") instanceof ObjectNode tls) {
                    JsonNode certificate = byHost ? tls.remove("SDS") : null;
                    if (certificate != null) {
                        // The certificate turns TLS on for this service's hosts, and must not for the others'.
                        tls.remove("Enabled");
                        ((ObjectNode) service).putObject("TLS").set("SDS", certificate);
                    } else {
                        ((ObjectNode) service).remove("TLS");
                    }
                    if (!tls.isEmpty()) {
                        listener.withObjectProperty("TLS").setAll(tls);
                    }
                }
            }
        }
    }
}
