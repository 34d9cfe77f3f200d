@NullMarked
package dev.caravan.api.features.scaling;

import org.jspecify.annotations.NullMarked;
