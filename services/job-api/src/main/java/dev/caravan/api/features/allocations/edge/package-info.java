@NullMarked
package dev.caravan.api.features.allocations.edge;

import org.jspecify.annotations.NullMarked;
