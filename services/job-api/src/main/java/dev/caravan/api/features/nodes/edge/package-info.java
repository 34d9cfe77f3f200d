@NullMarked
package dev.caravan.api.features.nodes.edge;

import org.jspecify.annotations.NullMarked;
