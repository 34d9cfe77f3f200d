@NullMarked
package dev.caravan.api.features.variables;

import org.jspecify.annotations.NullMarked;
