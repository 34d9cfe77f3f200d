/** This package puts the settings from Nomad's configuration beneath all others. */
@NullMarked
package dev.caravan.agent.nomadconfig.edge;

import org.jspecify.annotations.NullMarked;
