@NullMarked
package dev.caravan.events.internal;

import org.jspecify.annotations.NullMarked;
