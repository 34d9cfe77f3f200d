@NullMarked
package dev.caravan.model.text;

import org.jspecify.annotations.NullMarked;
