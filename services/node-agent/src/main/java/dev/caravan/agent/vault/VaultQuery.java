package dev.caravan.agent.vault;

import java.util.Map;

/**
 * A Vault query is what a template can ask of Vault. Paths are as a job writes them: {@code data/} is added for version
 * 2 of KV.
 */
public sealed interface VaultQuery {
    String path();

    /** This is {@code secret "PATH"}. The path may end in a query, such as {@code ?version=2}. */
    record Read(String path) implements VaultQuery {}

    /** This is {@code secret "PATH" "key=value"...}, or {@code pkiCert}. */
    record Write(String path, Map<String, String> arguments) implements VaultQuery {
        /** The arguments may be secret. */
        @Override
        public String toString() {
            return "Write[path=" + path + "]";
        }
    }

    /** This is {@code secrets "PATH"}. The names are in {@code data.keys}. */
    record Keys(String path) implements VaultQuery {}
}
