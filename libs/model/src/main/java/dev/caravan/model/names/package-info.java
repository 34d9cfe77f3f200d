@NullMarked
package dev.caravan.model.names;

import org.jspecify.annotations.NullMarked;
