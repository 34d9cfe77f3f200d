/** This package keeps the format of the agent's data folder, and migrates a folder that an older agent wrote. */
@NullMarked
package dev.caravan.agent.datafolder;

import org.jspecify.annotations.NullMarked;
