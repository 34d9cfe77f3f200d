@NullMarked
package dev.caravan.api.features.views.edge;

import org.jspecify.annotations.NullMarked;
