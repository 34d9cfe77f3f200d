@NullMarked
package dev.caravan.events.feed;

import org.jspecify.annotations.NullMarked;
