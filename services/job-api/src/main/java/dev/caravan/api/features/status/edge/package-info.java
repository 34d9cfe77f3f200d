@NullMarked
package dev.caravan.api.features.status.edge;

import org.jspecify.annotations.NullMarked;
