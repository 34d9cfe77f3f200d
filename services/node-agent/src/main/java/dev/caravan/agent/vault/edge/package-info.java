/** This package configures Vault and offers it to the agent. */
@NullMarked
package dev.caravan.agent.vault.edge;

import org.jspecify.annotations.NullMarked;
