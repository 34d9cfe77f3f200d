@NullMarked
package dev.caravan.api.features.names.edge;

import org.jspecify.annotations.NullMarked;
