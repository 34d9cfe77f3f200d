@NullMarked
package dev.caravan.api.features.names;

import org.jspecify.annotations.NullMarked;
