@NullMarked
package dev.caravan.api.features.formats.edge;

import org.jspecify.annotations.NullMarked;
