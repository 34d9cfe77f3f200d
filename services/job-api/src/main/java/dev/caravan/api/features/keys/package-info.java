@NullMarked
package dev.caravan.api.features.keys;

import org.jspecify.annotations.NullMarked;
