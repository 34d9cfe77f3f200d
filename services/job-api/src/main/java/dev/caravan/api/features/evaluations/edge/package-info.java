@NullMarked
package dev.caravan.api.features.evaluations.edge;

import org.jspecify.annotations.NullMarked;
