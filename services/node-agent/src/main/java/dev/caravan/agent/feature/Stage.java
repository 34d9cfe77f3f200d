package dev.caravan.agent.feature;

/**
 * A stage is a feature's place in the order of preparing a task. Each sees what the earlier ones did, and they are
 * closed in reverse.
 */
public enum Stage {
    STORAGE,
    IDENTITY,
    VAULT,
    CONSUL,
    SECRETS,
    ARTIFACTS,
    TEMPLATES,
    MESH,
    FIREWALL
}
