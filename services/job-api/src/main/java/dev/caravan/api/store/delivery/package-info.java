@NullMarked
package dev.caravan.api.store.delivery;

import org.jspecify.annotations.NullMarked;
