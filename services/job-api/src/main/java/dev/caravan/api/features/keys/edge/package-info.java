@NullMarked
package dev.caravan.api.features.keys.edge;

import org.jspecify.annotations.NullMarked;
