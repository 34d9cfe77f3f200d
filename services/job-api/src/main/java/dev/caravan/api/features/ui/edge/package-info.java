@NullMarked
package dev.caravan.api.features.ui.edge;

import org.jspecify.annotations.NullMarked;
