@NullMarked
package dev.caravan.api.features.services.edge;

import org.jspecify.annotations.NullMarked;
