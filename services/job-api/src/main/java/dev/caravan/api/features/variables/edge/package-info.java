@NullMarked
package dev.caravan.api.features.variables.edge;

import org.jspecify.annotations.NullMarked;
