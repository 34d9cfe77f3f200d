@NullMarked
package dev.caravan.api.features.search.edge;

import org.jspecify.annotations.NullMarked;
