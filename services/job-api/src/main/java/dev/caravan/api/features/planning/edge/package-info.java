@NullMarked
package dev.caravan.api.features.planning.edge;

import org.jspecify.annotations.NullMarked;
