@NullMarked
package dev.caravan.api.features.formats;

import org.jspecify.annotations.NullMarked;
