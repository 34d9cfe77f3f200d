@NullMarked
package dev.caravan.api.features.planning;

import org.jspecify.annotations.NullMarked;
