@NullMarked
package dev.caravan.api.features.stream.edge;

import org.jspecify.annotations.NullMarked;
