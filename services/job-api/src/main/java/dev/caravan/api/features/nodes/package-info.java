@NullMarked
package dev.caravan.api.features.nodes;

import org.jspecify.annotations.NullMarked;
