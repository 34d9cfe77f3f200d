@NullMarked
package dev.caravan.api.features.scaling.edge;

import org.jspecify.annotations.NullMarked;
