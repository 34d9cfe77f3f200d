@NullMarked
package dev.caravan.api.features.children.edge;

import org.jspecify.annotations.NullMarked;
