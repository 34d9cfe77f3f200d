@NullMarked
package dev.caravan.api.features.openapi.edge;

import org.jspecify.annotations.NullMarked;
