@NullMarked
package dev.caravan.api.features.why;

import org.jspecify.annotations.NullMarked;
