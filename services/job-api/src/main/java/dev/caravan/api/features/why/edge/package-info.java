@NullMarked
package dev.caravan.api.features.why.edge;

import org.jspecify.annotations.NullMarked;
