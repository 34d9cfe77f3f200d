@NullMarked
package dev.caravan.model.format;

import org.jspecify.annotations.NullMarked;
