@NullMarked
package dev.caravan.api.features.internal;

import org.jspecify.annotations.NullMarked;
