@NullMarked
package dev.caravan.api.features.identity.edge;

import org.jspecify.annotations.NullMarked;
