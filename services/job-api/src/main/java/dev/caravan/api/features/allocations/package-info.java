@NullMarked
package dev.caravan.api.features.allocations;

import org.jspecify.annotations.NullMarked;
