/** This package mounts the host volumes that the operator offers. */
@NullMarked
package dev.caravan.agent.volumes;

import org.jspecify.annotations.NullMarked;
