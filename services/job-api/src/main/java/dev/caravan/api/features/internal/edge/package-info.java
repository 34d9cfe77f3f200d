@NullMarked
package dev.caravan.api.features.internal.edge;

import org.jspecify.annotations.NullMarked;
