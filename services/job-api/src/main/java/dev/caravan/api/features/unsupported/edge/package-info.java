@NullMarked
package dev.caravan.api.features.unsupported.edge;

import org.jspecify.annotations.NullMarked;
