@NullMarked
package dev.caravan.api.features.garbage.edge;

import org.jspecify.annotations.NullMarked;
