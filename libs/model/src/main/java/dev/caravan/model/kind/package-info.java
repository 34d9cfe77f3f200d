@NullMarked
package dev.caravan.model.kind;

import org.jspecify.annotations.NullMarked;
