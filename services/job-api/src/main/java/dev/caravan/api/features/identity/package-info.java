@NullMarked
package dev.caravan.api.features.identity;

import org.jspecify.annotations.NullMarked;
