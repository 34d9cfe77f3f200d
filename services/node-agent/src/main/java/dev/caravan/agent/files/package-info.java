/** This package reads and writes the files of the agent and of its tasks, safely against kills and hostile links. */
@NullMarked
package dev.caravan.agent.files;

import org.jspecify.annotations.NullMarked;
