@NullMarked
package dev.caravan.api.features.namespaces.edge;

import org.jspecify.annotations.NullMarked;
