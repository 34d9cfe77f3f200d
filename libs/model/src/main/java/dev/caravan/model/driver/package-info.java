@NullMarked
package dev.caravan.model.driver;

import org.jspecify.annotations.NullMarked;
