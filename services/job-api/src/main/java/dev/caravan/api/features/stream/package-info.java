@NullMarked
package dev.caravan.api.features.stream;

import org.jspecify.annotations.NullMarked;
