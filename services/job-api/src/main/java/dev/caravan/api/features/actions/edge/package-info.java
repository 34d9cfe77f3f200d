@NullMarked
package dev.caravan.api.features.actions.edge;

import org.jspecify.annotations.NullMarked;
