@NullMarked
package dev.caravan.api.store.delivery.edge;

import org.jspecify.annotations.NullMarked;
