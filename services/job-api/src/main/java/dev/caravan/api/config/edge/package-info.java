@NullMarked
package dev.caravan.api.config.edge;

import org.jspecify.annotations.NullMarked;
