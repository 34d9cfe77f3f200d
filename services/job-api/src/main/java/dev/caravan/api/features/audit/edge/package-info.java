@NullMarked
package dev.caravan.api.features.audit.edge;

import org.jspecify.annotations.NullMarked;
