/** This package lets a feature, such as templates, take part in the life of allocations and tasks. */
@NullMarked
package dev.caravan.agent.feature;

import org.jspecify.annotations.NullMarked;
